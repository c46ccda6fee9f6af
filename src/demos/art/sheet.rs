//! A picture that takes washes and pen strokes. Colours are sRGB, and places are in texels.

use std::sync::Arc;

use glam::{Mat2, UVec2, Vec2, Vec3, Vec4};

use crate::effect::Image;

pub(in crate::demos) struct Sheet {
    size: UVec2,
    colours: Vec<Vec3>,
    /// What the stroke in hand covers, so that its joints are inked only once.
    covered: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(in crate::demos) struct Pen {
    colour: Vec3,
    /// From texels to where the nib is a disc of radius 1.
    to_nib: Mat2,
    radius: f32,
}

impl Pen {
    pub(in crate::demos) fn round(width: f32, colour: Vec3) -> Self {
        Self::broad(width, width, colour)
    }

    /// A nib that is held at a slant, so that strokes are thick going down and thin going across.
    pub(super) fn broad(thick: f32, thin: f32, colour: Vec3) -> Self {
        let to_nib = Mat2::from_diagonal(2.0 / Vec2::new(thick, thin)) * Mat2::from_angle(0.35);
        Self { colour, to_nib, radius: thick / 2.0 }
    }

    /// How much of a texel it covers on its way along `run`. Both start where the nib does.
    fn cover(&self, texel: Vec2, run: Vec2) -> f32 {
        let (texel, run) = (self.to_nib * texel, self.to_nib * run);
        let away = texel - run * (texel.dot(run) / run.length_squared().max(1e-9)).clamp(0.0, 1.0);
        let per_texel = (self.to_nib.transpose() * away.normalize_or(Vec2::X)).length();
        (0.5 + (1.0 - away.length()) / per_texel).min(2.0 / per_texel).clamp(0.0, 1.0)
    }
}

/// `count` steps along a path, which is given shares from 0 to 1.
pub(in crate::demos) fn curve(count: u32, path: impl Fn(f32) -> Vec2) -> Vec<Vec2> {
    (0..=count).map(|step| path(step as f32 / count as f32)).collect()
}

/// The index and the centre of each texel of a sheet that a box touches.
fn texels(size: UVec2, low: Vec2, high: Vec2) -> impl Iterator<Item = (usize, Vec2)> {
    let (low, high) = (low.as_uvec2(), high.ceil().as_uvec2().min(size));
    (low.y..high.y).flat_map(move |y| {
        (low.x..high.x).map(move |x| ((y * size.x + x) as usize, UVec2::new(x, y).as_vec2() + 0.5))
    })
}

impl Sheet {
    pub(in crate::demos) fn new(size: UVec2, colour: Vec3) -> Self {
        let count = size.element_product() as usize;
        Self { size, colours: vec![colour; count], covered: vec![0.0; count] }
    }

    /// Lays a colour, with its opacity, on each texel of a box. `paint` is given the texel's centre.
    pub(in crate::demos) fn wash(&mut self, [low, high]: [Vec2; 2], paint: impl Fn(Vec2) -> Vec4) {
        for (index, texel) in texels(self.size, low, high) {
            let (paint, colour) = (paint(texel), &mut self.colours[index]);
            *colour = colour.lerp(paint.truncate(), paint.w.clamp(0.0, 1.0));
        }
    }

    /// As `wash`, everywhere. `paint` is given shares of the way across and down.
    pub(in crate::demos) fn wash_all(&mut self, paint: impl Fn(Vec2) -> Vec4) {
        let size = self.size.as_vec2();
        self.wash([Vec2::ZERO, size], |texel| paint(texel / size));
    }

    /// Joins the points with straight lines.
    pub(in crate::demos) fn stroke(&mut self, pen: Pen, points: &[Vec2]) {
        let (size, reach) = (self.size, pen.radius + 0.5);
        let near = |ends: &[Vec2]| {
            texels(size, ends[0].min(ends[1]) - reach, ends[0].max(ends[1]) + reach)
        };
        for ends in points.windows(2) {
            for (index, texel) in near(ends) {
                let cover = pen.cover(texel - ends[0], ends[1] - ends[0]);
                self.covered[index] = self.covered[index].max(cover);
            }
        }
        for (index, _) in points.windows(2).flat_map(near) {
            let cover = std::mem::take(&mut self.covered[index]);
            self.colours[index] = self.colours[index].lerp(pen.colour, cover);
        }
    }

    pub(in crate::demos) fn dot(&mut self, at: Vec2, width: f32, colour: Vec3) {
        self.stroke(Pen::round(width, colour), &[at, at]);
    }

    pub(in crate::demos) fn circle(&mut self, pen: Pen, centre: Vec2, radius: f32) {
        let round = |share| centre + radius * Vec2::from_angle(share * std::f32::consts::TAU);
        self.stroke(pen, &curve(12 + radius as u32 / 2, round));
    }

    pub(in crate::demos) fn frame(&mut self, pen: Pen, [low, high]: [Vec2; 2]) {
        self.stroke(pen, &[low, low.with_x(high.x), high, low.with_y(high.y), low]);
    }

    pub(in crate::demos) fn finish(self) -> Arc<Image> {
        let mut bytes = Vec::with_capacity(4 * self.colours.len());
        for colour in self.colours {
            let [red, green, blue] = (colour * 255.0 + 0.5).to_array();
            bytes.extend_from_slice(&[red as u8, green as u8, blue as u8, u8::MAX]);
        }
        Arc::new(Image::from_raw(self.size.x, self.size.y, bytes).expect("each texel has a colour"))
    }
}
