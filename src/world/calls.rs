//! The calls that every host has.

/// Adds them to a type that has a `world`. Lending the world itself would let two hosts swap
/// theirs, and a device would then run a plan that its buffers do not fit.
macro_rules! world_calls {
    () => {
        /// Starts an instance of an effect. The same seed gives the same particles.
        pub fn spawn(
            &mut self,
            effect: crate::EffectId,
            placement: crate::Placement,
            seed: u32,
        ) -> crate::Result<crate::InstanceId> {
            self.world.spawn(effect, placement, seed)
        }

        /// Removes an instance and its particles. [`stop`](crate::Instance::stop) lets them die instead.
        pub fn remove(&mut self, instance: crate::InstanceId) -> crate::Result<()> {
            self.world.remove(instance)
        }

        /// An instance, to move, scale, seek or stop.
        #[inline]
        pub fn instance(&mut self, id: crate::InstanceId) -> crate::Result<&mut crate::Instance> {
            self.world.instance(id)
        }

        /// The fields and colliders that touch every instance.
        pub fn scene(&mut self) -> &mut crate::Scene {
            &mut self.world.scene
        }

        /// Moves all instances, living particles, fields and colliders by `by`, as a host does with
        /// its own world when it moves its origin. With the camera moved too, nothing is seen to change.
        pub fn shift(&mut self, by: glam::DVec3) -> crate::Result<()> {
            self.world.shift(by)
        }

        /// Moves every instance's clock on. It simulates nothing, and may be called any number of
        /// times between frames.
        pub fn advance(&mut self, seconds: f64) -> crate::Result<()> {
            self.world.advance(seconds)
        }
    };
}
pub(crate) use world_calls;
