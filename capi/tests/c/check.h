// Checks that report the first 20 failures, and go on.
#include <math.h>
#include <motes.h>
#include <stdio.h>
#include <string.h>

static int failures;

static inline void check(bool right, const char *claim, const char *file, int line) {
    if (right || failures == 20) return;
    fprintf(stderr, "%s:%d: %s\n  last error: %s\n", file, line, claim, motes_last_error());
    failures++;
}

#define CHECK(claim) check(claim, #claim, __FILE__, __LINE__)
#define OK(call) CHECK((call) == MOTES_OK)
#define FAILS(call, code, words) CHECK((call) == MOTES_ERROR_##code && strstr(motes_last_error(), words))
#define NEAR(a, b) CHECK(fabs((a) - (b)) < 1e-5)

static inline MotesFile *load_toml(const char *toml) {
    MotesFile *file;
    OK(motes_load_bytes("effect.toml", toml, strlen(toml), NULL, &file));
    return file;
}

static inline MotesEffect add_toml(MotesContext *motes, const char *toml) {
    MotesFile *file = load_toml(toml);
    MotesEffectDesc desc;
    memset(&desc, 0, sizeof desc);
    desc.struct_size = sizeof desc;
    desc.file = file;
    MotesEffect effect = {0};
    OK(motes_add_effect(motes, &desc, &effect));
    motes_free_file(file);
    return effect;
}
