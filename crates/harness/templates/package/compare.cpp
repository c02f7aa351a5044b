// An output validator that compares an output with the answer, for rules that the default one lacks.
//
// It takes the default one's flags, and these, which say what space_change_sensitive means here:
//   lines                  each line has to be the answer's, apart from whitespace at its end
//   strict                 likewise, apart from a CR at its end
//   line_change_sensitive  each token has to be on the line that it has in the answer
// With exact_integers, no tolerance holds between two integers.

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <string>

namespace {

const char *const SPACES = " \t\n\v\f\r";
std::map<std::string, double> flags;

bool has(const std::string &flag) { return flags.count(flag) > 0; }

bool is_number(const std::string &token, double &value) {
    char *end = nullptr;
    value = std::strtod(token.c_str(), &end);
    return token.size() < 4096 && token.find_first_not_of("0123456789+-.eE") == std::string::npos && !*end && std::isfinite(value);
}

bool is_within(const char *flag, double error, double scale) {
    auto bound = flags.find(has(flag) ? flag : "float_tolerance");
    return bound != flags.end() && error <= bound->second * scale;
}

bool tokens_match(const std::string &expected, const std::string &actual) {
    static const bool keeps_case = has("case_sensitive"), keeps_integers = has("exact_integers");
    auto is_alike = [](unsigned char a, unsigned char b) { return a == b || (!keeps_case && std::tolower(a) == std::tolower(b)); };
    if (expected.size() == actual.size() && std::equal(expected.begin(), expected.end(), actual.begin(), is_alike)) return true;
    double wanted = 0, found = 0;
    if (!is_number(expected, wanted) || !is_number(actual, found)) return false;
    if (keeps_integers && (expected + actual).find_first_of(".eE") == std::string::npos) return false;
    double error = std::fabs(wanted - found);
    return is_within("float_absolute_tolerance", error, 1) || is_within("float_relative_tolerance", error, std::fabs(wanted));
}

// Each returns what is wrong, or nothing.

std::string difference(const std::string &expected, const std::string &actual) {
    return "expected `" + expected.substr(0, 80) + "`, got `" + actual.substr(0, 80) + "`";
}

std::string compare_tokens(std::istream &answer, std::istream &output) {
    for (;;) {
        std::string expected, actual;
        answer >> expected;
        output >> actual;
        if (expected.empty() && actual.empty()) return "";
        if (expected.empty() || actual.empty() || !tokens_match(expected, actual)) return difference(expected, actual);
    }
}

bool take_line(std::istream &text, std::string &line) {
    static const bool trims = has("lines");
    line.clear();
    bool is_there = bool(std::getline(text, line));
    if (trims) line.erase(line.find_last_not_of(SPACES) + 1);
    if (!text.eof() && !line.empty() && line.back() == '\r') line.pop_back();
    return is_there;
}

std::string compare_lines(std::istream &answer, std::istream &output) {
    const bool is_whole = has("lines") || has("strict");
    std::string expected, actual, fault;
    for (long number = 1;; number++) {
        bool is_due = take_line(answer, expected), is_there = take_line(output, actual);
        if (!is_due && !is_there) return "";
        if (is_due != is_there && !has("lines")) {
            fault = is_due ? "it is missing" : "it comes after the end";
        } else if (expected != actual) {
            std::istringstream due(expected), given(actual);
            fault = is_whole ? difference(expected, actual) : compare_tokens(due, given);
        }
        if (!fault.empty()) return "line " + std::to_string(number) + ": " + fault;
    }
}

}  // namespace

int main(int argc, char **argv) {
    std::ios::sync_with_stdio(false);
    std::ifstream answer(argc > 3 ? argv[2] : "", std::ios::binary);
    if (!answer) return std::cerr << "usage: compare INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT\n", 1;
    for (int at = 4; at < argc; at++) {
        std::string flag = argv[at];
        flags[flag] = flag.compare(0, 6, "float_") == 0 && at + 1 < argc ? std::atof(argv[++at]) : 0;
    }
    bool is_by_lines = has("lines") || has("strict") || has("line_change_sensitive");
    std::string fault = is_by_lines ? compare_lines(answer, std::cin) : compare_tokens(answer, std::cin);
    if (fault.empty()) return 42;
    std::ofstream(std::string(argv[3]) + "/judgemessage.txt") << fault << '\n';
    return 43;
}
