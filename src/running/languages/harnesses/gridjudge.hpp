// Calls a C++ solution with the types that it declares. This comes before the user's code, so their
// macros cannot change it. It includes nothing, so that every library name is still free for them.

// Their `main` becomes a function that nothing calls.
#define main unused_main

// The build hides all other names from the linker, so a global named `read` is not taken for libc's.
#define GRIDJUDGE_SHARED __attribute__((externally_visible))

namespace gridjudge {

__extension__ typedef __int128 Integer;

GRIDJUDGE_SHARED long long read_number();
// Enters the next list of the arguments, and gives its length.
GRIDJUDGE_SHARED unsigned long read_length();
GRIDJUDGE_SHARED void write_text(const char* text);
GRIDJUDGE_SHARED void write_integer(Integer value);
GRIDJUDGE_SHARED void write_real(double value);
[[noreturn]] GRIDJUDGE_SHARED void finish();

template <class T> struct Plain { using Type = T; };
template <class T> struct Plain<const T> : Plain<T> {};
template <class T> struct Plain<T&> : Plain<T> {};
template <class T> struct Plain<T&&> : Plain<T> {};

template <class T> void read(T& value) {
    if constexpr (__is_class(T)) {
        value.resize(read_length());
        for (auto& item : value) read(item);
    } else {
        value = static_cast<T>(read_number());
    }
}

template <class T> T argument() {
    T value{};
    read(value);
    return value;
}

template <class T> void write(const T& value) {
    if constexpr (requires { value.c_str(); }) {
        write_text("\"");
        write_text(value.c_str());
        write_text("\"");
    } else if constexpr (requires { value.begin(); }) {
        const char* separator = "";
        write_text("[");
        for (const auto& item : value) {
            write_text(separator);
            write(item);
            separator = ",";
        }
        write_text("]");
    } else if constexpr (requires { value % 2; }) {
        write_integer(value);
    } else {
        write_real(value);
    }
}

template <class Result, class... Parameters> struct Call {
    Call(Result (*solution)(Parameters...), typename Plain<Parameters>::Type... arguments) {
        write(solution(static_cast<Parameters&&>(arguments)...));
    }
};

// The last static initialiser of the user's file calls this, so their globals are ready.
template <unsigned arity, class Result, class... Parameters>
bool run(Result (*solution)(Parameters...)) {
    static_assert(sizeof...(Parameters) == arity, "solution has the wrong number of parameters");
    // Braces evaluate the arguments in order.
    Call<Result, Parameters...>{solution, argument<typename Plain<Parameters>::Type>()...};
    finish();
}

}  // namespace gridjudge
