// Calls every function with all its arguments zero, and again with a context.
#include "check.h"

static MotesContext *context;

template <class T> T zero() {
    return T{};
}
template <> MotesContext *zero() {
    return context;
}
template <> const MotesContext *zero() {
    return context;
}

template <class... Arguments> void call(MotesResult (*function)(Arguments...), const char *name) {
    MotesResult result = function(zero<Arguments>()...);
    bool is_named = strstr(motes_last_error(), name) == motes_last_error();
    if (!context) {
        check(result == MOTES_ERROR_NULL && is_named, name, __FILE__, __LINE__);
    } else if (result == MOTES_OK) {
        printf("%s\n", name);
    } else {
        check((result == MOTES_ERROR_NULL || result == MOTES_ERROR_MISUSE) && is_named, name, __FILE__, __LINE__);
    }
}

static void call_all() {
#define CALL(function) call(function, #function);
#include "functions.inc"
}

int main() {
    call_all();
    OK(motes_create_cpu(nullptr, &context));
    call_all();
    motes_destroy(context);
    return failures;
}
