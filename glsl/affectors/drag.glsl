// What time does to motion: velocity = v * kept + a * coasted, travel = v * coasted + a * pushed.
struct Glide {
    float kept;
    float coasted;
    float pushed;
};

// The exact solution of v' = a - drag * v.
Glide drag(float strength, float time) {
    float x = strength * time;
    float kept = exp(-x);
    // Below this the closed form cancels to noise, and the series is good to 1e-7.
    if (x < 0.25) {
        float series = 0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0 - x * (1.0 / 120.0 - x * (1.0 / 720.0 - x / 5040.0))));
        return Glide(kept, time * (1.0 - x * series), time * time * series);
    }
    float coasted = (1.0 - kept) / strength;
    return Glide(kept, coasted, (time - coasted) / strength);
}
