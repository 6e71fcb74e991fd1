// Runs a C++ solution. `serve` starts before the user's static initialisers and forks for each case.
// The child returns from it, goes through those initialisers, and so reaches `gridjudge::run`.
//
// The only argument is the name of the user's file. This is compiled for every solution, so it keeps
// to headers that compile quickly.

#include <cxxabi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <exception>
#include <new>
#include <typeinfo>

#include "gridjudge.hpp"
#undef main

namespace {

constexpr int REQUESTS = 3, REPLIES = 4;
constexpr int MAX_ADDRESSES = 48, MAX_SHOWN_FRAMES = 12;
constexpr int HARNESS_FAILED = 70;

struct Signal {
    int number;
    const char* name;
};
constexpr Signal CRASHES[] = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"},
                              {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},   {SIGTRAP, "SIGTRAP"}};

enum class End { unknown, returned, threw, out_of_memory };

// What a child leaves for its parent, in shared memory.
struct Outcome {
    End end;
    char exception[128];
    int depth;
    _Unwind_Ptr addresses[MAX_ADDRESSES];
    size_t length;
    char text[8 << 20];
};

Outcome* outcome;
// The part of the JSON arguments that is still to read.
const char* input;

// A text that does not fit loses its closing bracket, so it is never taken for an answer.
void append(const char* text, size_t most = sizeof outcome->text) {
    size_t room = sizeof outcome->text - outcome->length;
    size_t length = strnlen(text, most < room ? most : room);
    memcpy(outcome->text + outcome->length, text, length);
    outcome->length += length;
}

bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Moves to the next value, which must be a list or not, as `solution` declares.
void seek_value(bool list) {
    while (*input && *input != '[' && *input != '-' && !is_digit(*input)) ++input;
    if (*input && (*input == '[') == list) return;
    append("The parameters of solution do not have this problem's types\n");
    _exit(1);
}

_Unwind_Reason_Code note_frame(_Unwind_Context* context, void*) {
    if (outcome->depth == MAX_ADDRESSES) return _URC_END_OF_STACK;
    // A return address is just after its call, which may be on the line before.
    int exact = 0;
    _Unwind_Ptr address = _Unwind_GetIPInfo(context, &exact);
    outcome->addresses[outcome->depth++] = exact ? address : address - 1;
    return _URC_NO_REASON;
}

void on_signal(int number) {
    _Unwind_Backtrace(note_frame, nullptr);
    fflush(stdout);
    raise(number);
}

// Nothing catches the exception, so the stack is still as it was at the `throw`.
[[noreturn]] void on_terminate() {
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (!type) abort();
    _Unwind_Backtrace(note_frame, nullptr);
    const char* name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
    snprintf(outcome->exception, sizeof outcome->exception, "%s", name ? name : type->name());
    outcome->end = End::threw;
    outcome->length = 0;
    append(outcome->exception);
    try {
        throw;
    } catch (const std::bad_alloc&) {
        outcome->end = End::out_of_memory;
    } catch (const std::exception& error) {
        append(": ");
        append(error.what(), 1000);
    } catch (...) {
    }
    fflush(stdout);
    _exit(1);
}

void watch_for_crashes() {
    // The usual stack is no use once it has overflowed.
    static char spare[1 << 17];
    stack_t stack{};
    stack.ss_sp = spare;
    stack.ss_size = sizeof spare;
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (const Signal& crash : CRASHES) sigaction(crash.number, &action, nullptr);
    std::set_terminate(on_terminate);
}

// Adds the lines of the user's file that were running, the innermost first.
void append_backtrace(const char* file) {
    char command[128 + 20 * MAX_ADDRESSES];
    int length = sprintf(command, "addr2line -Cfipe /proc/%d/exe </dev/null 2>&1", getpid());
    for (int i = 0; i < outcome->depth && i < MAX_ADDRESSES; ++i) {
        length += sprintf(command + length, " %lx", static_cast<unsigned long>(outcome->addresses[i]));
    }
    FILE* lines = popen(command, "r");
    if (!lines) return;
    char line[8192], shown[512], previous[512] = "";
    for (int count = 0; count < MAX_SHOWN_FRAMES && fgets(line, sizeof line, lines);) {
        // Each is "FUNCTION(PARAMETERS) at FOLDER/FILE:LINE", perhaps after " (inlined by) ".
        const char* place = strrchr(line, '/');
        size_t name_length = strlen(file);
        if (!place || strncmp(++place, file, name_length) || place[name_length] != ':') continue;
        int number = atoi(place + name_length + 1);
        if (number == 0) continue;
        char* function = line[0] == ' ' ? strchr(line, ')') + 2 : line;
        if (char* end = strstr(function, " at ")) *end = '\0';
        function[strcspn(function, "(")] = '\0';
        snprintf(shown, sizeof shown, "\n  at %.100s (%.300s:%d)", function, file, number);
        if (strcmp(shown, previous) == 0) continue;
        append(strcpy(previous, shown));
        ++count;
    }
    pclose(lines);
}

void reply(FILE* replies, const char* word, const char* cause) {
    fprintf(replies, "%s %s %zu\n", word, cause, outcome->length);
    fwrite(outcome->text, 1, outcome->length, replies);
    fflush(replies);
}

void report(FILE* replies, int status, bool explain, const char* file) {
    const char* cause = "exit";
    if (WIFSIGNALED(status)) {
        cause = "signal";
        for (const Signal& crash : CRASHES) {
            if (crash.number == WTERMSIG(status)) cause = crash.name;
        }
        outcome->length = 0;
        append(cause);
        append(": ");
        append(strsignal(WTERMSIG(status)));
    } else if (outcome->end == End::returned) {
        return reply(replies, "returned", "-");
    } else if (outcome->end == End::out_of_memory) {
        outcome->length = 0;
        return reply(replies, "memory", "-");
    } else if (outcome->end == End::threw) {
        for (char* c = outcome->exception; *c; ++c) {
            if (*c <= ' ' || *c > '~') *c = '_';
        }
        cause = outcome->exception;
    } else if (outcome->length == 0) {
        append("The solution ended the program");
    }
    if (explain && outcome->depth > 0) append_backtrace(file);
    reply(replies, "raised", cause);
}

// Memory from outside the heap, so that every child finds the same heap.
void* map(size_t size, int sharing) {
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) _exit(HARNESS_FAILED);
    return memory;
}

__attribute__((constructor(101))) void serve(int, char** arguments) {
    FILE* requests = fdopen(REQUESTS, "r");
    FILE* replies = fdopen(REPLIES, "w");
    if (!requests || !replies) _exit(HARNESS_FAILED);
    outcome = static_cast<Outcome*>(map(sizeof(Outcome), MAP_SHARED));
    reply(replies, "ready", "-");

    char header[64], wish[16];
    size_t size;
    while (fgets(header, sizeof header, requests) && sscanf(header, "case %15s %zu", wish, &size) == 2) {
        char* request = static_cast<char*>(map(size + 1, MAP_PRIVATE));
        if (fread(request, 1, size, requests) != size) break;
        outcome->end = End::unknown;
        outcome->depth = 0;
        outcome->length = 0;
        pid_t child = fork();
        if (child == 0) {
            close(REQUESTS);
            close(REPLIES);
            input = strchr(request, '[') + 1;
            return watch_for_crashes();
        }
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(HARNESS_FAILED);
        munmap(request, size + 1);
        report(replies, status, strcmp(wish, "explain") == 0, arguments[1]);
    }
    _exit(0);
}

}  // namespace

long long gridjudge::read_number() {
    seek_value(false);
    bool negative = *input == '-';
    long long value = 0;
    for (input += negative; is_digit(*input); ++input) value = value * 10 + (*input - '0');
    return negative ? -value : value;
}

unsigned long gridjudge::read_length() {
    seek_value(true);
    if (*++input == ']') return 0;
    unsigned long length = 1;
    int depth = 1;
    for (const char* c = input; *c && depth > 0; ++c) {
        depth += (*c == '[') - (*c == ']');
        length += *c == ',' && depth == 1;
    }
    return length;
}

void gridjudge::write_text(const char* text) { append(text); }

void gridjudge::write_integer(Integer value) {
    char digits[48] = "";
    char* first = digits + sizeof digits - 1;
    if (value < 0) append("-");
    do {
        *--first = static_cast<char>('0' + abs(static_cast<int>(value % 10)));
    } while (value /= 10);
    append(first);
}

void gridjudge::write_real(double value) {
    char text[512];
    snprintf(text, sizeof text, "%f", value);
    append(text);
}

void gridjudge::finish() {
    outcome->end = End::returned;
    exit(0);
}

int main() { return HARNESS_FAILED; }
