// An input validator: it exits with 42 if its input keeps to the problem's constraints, and else with 43.
// What is particular to the problem starts at "The problem", below. It needs C++17, by GCC or Clang.

#include <algorithm>
#include <cstdio>
#include <functional>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

__extension__ typedef __int128 Int;
__extension__ typedef unsigned __int128 Natural;
using Word = std::u32string;
using Text = std::string_view;

// Arithmetic on ranges. A value that is still to come may be anything, so a comparison says whether
// it can still hold.

constexpr Int MOST = Int(~Natural(0) >> 1), LEAST = -MOST - 1;

struct Span {
    Int low = -MOST, high = MOST;
    bool is_empty() const { return low > high; }
    bool is_single() const { return low == high; }
};

constexpr Span ANY, NONE{MOST, -MOST};
constexpr Span exactly(Int value) { return {value, value}; }

template <char... Digits> constexpr Span operator""_n() {
    Int value = 0;
    ((value = 10 * value + (Digits - '0')), ...);
    return exactly(value);
}

inline Int plus(Int a, Int b) { return b > 0 && a > MOST - b ? MOST : b < 0 && a < LEAST - b ? LEAST : a + b; }
inline Int minus(Int a, Int b) { return b < 0 && a > MOST + b ? MOST : b > 0 && a < LEAST + b ? LEAST : a - b; }
inline Natural magnitude(Int a) { return a < 0 ? -Natural(a) : Natural(a); }

inline Int times(Int a, Int b) {
    Natural x = magnitude(a), y = magnitude(b);
    if ((x | y) >> 63 && y != 0 && x > Natural(MOST) / y) return (a < 0) == (b < 0) ? MOST : LEAST;
    return a * b;
}

inline Int floored(Int a, Int b) {
    if (b < 0) a = minus(0, a), b = minus(0, b);
    return a / b - (a % b < 0);
}

inline Int raised(Int base, Int exponent) {
    Int result = 1;
    for (Int left = std::min(exponent, 200 + exponent % 2); left > 0; left--) result = times(result, base);
    return result;
}

template <class Apply> Span at_corners(Span a, Span b, Apply apply) {
    if (a.is_empty() || b.is_empty()) return NONE;
    if (a.is_single() && b.is_single()) return exactly(apply(a.low, b.low));
    auto [low, high] = std::minmax({apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)});
    return {low, high};
}

inline bool are_void(Span a, Span b) { return a.is_empty() || b.is_empty(); }
inline bool is_zero(Span a) { return a.low == 0 && a.high == 0; }
inline Span or_zero(Span a) { return a.is_single() ? a : exactly(0); }
inline Span operator+(Span a, Span b) { return at_corners(a, b, plus); }
inline Span operator-(Span a, Span b) { return at_corners(a, b, minus); }
inline Span operator-(Span a) { return exactly(0) - a; }
inline Span operator*(Span a, Span b) { return at_corners(a, b, times); }
inline Span least(Span a, Span b) { return at_corners(a, b, [](Int x, Int y) { return std::min(x, y); }); }
inline Span most(Span a, Span b) { return at_corners(a, b, [](Int x, Int y) { return std::max(x, y); }); }

inline Span operator/(Span a, Span b) {
    if (are_void(a, b) || is_zero(b)) return NONE;
    return b.low <= 0 && 0 <= b.high ? ANY : at_corners(a, b, floored);
}

inline Span operator%(Span a, Span b) {
    if (are_void(a, b) || is_zero(b)) return NONE;
    Int divisor = std::max(b.high, minus(0, b.low));
    if (!a.is_single() || !b.is_single()) return {0, divisor};
    return exactly(a.low % divisor + (a.low % divisor < 0 ? divisor : 0));
}

inline Span power(Span a, Span b) {
    if (are_void(a, b) || b.high < 0) return NONE;
    return b.low >= 0 && (a.low >= 0 || (a.is_single() && b.is_single())) ? at_corners(a, b, raised) : ANY;
}

inline Span absolute(Span a) {
    if (a.is_empty()) return a;
    return {std::max({a.low, minus(0, a.high), Int(0)}), std::max(a.high, minus(0, a.low))};
}

// 1 or 0, by Miller and Rabin's test with the bases that decide it for 64 bits.
inline Span is_prime(Span a) {
    if (!a.is_single()) return {0, 1};
    if (a.low < 2 || a.low >> 64) return exactly(0);
    Natural number = Natural(a.low);
    for (Natural base : {2u, 3u, 5u, 7u, 11u, 13u, 17u, 19u, 23u, 29u, 31u, 37u}) {
        if (number % base == 0) return exactly(number == base);
        Natural odd = number - 1, value = 1;
        while (odd % 2 == 0) odd /= 2;
        for (Natural left = odd; left; left /= 2, base = base * base % number)
            if (left % 2) value = value * base % number;
        if (value == 1) continue;
        for (; value != number - 1; value = value * value % number)
            if ((odd *= 2) == number - 1) return exactly(0);
    }
    return exactly(1);
}

inline bool operator<(Span a, Span b) { return !are_void(a, b) && a.low < b.high; }
inline bool operator<=(Span a, Span b) { return !are_void(a, b) && a.low <= b.high; }
inline bool operator==(Span a, Span b) { return a <= b && b <= a; }
inline bool operator!=(Span a, Span b) { return a < b || b < a; }
inline bool is_surely_at_most(Span a, Span b) { return a.high <= b.low; }

// Lines and tokens.

struct Invalid {
    size_t line;
    std::string why;
};

inline bool is_space(char byte) { return byte == ' ' || byte == '\t' || byte == '\f'; }

inline std::vector<Text> split(Text text) {
    std::vector<Text> tokens;
    for (size_t start = 0, end = 0; end <= text.size(); end++) {
        if (end < text.size() && !is_space(text[end])) continue;
        if (end > start) tokens.push_back(text.substr(start, end - start));
        start = end + 1;
    }
    return tokens;
}

// One of the lines that may come at some place: its first tokens, where "" is any.
struct Alternative {
    std::vector<Text> start;
    size_t items;
};

class Input {
    Text later_lines, rest;
    bool is_in_a_line = false;
    size_t line = 0, empty_rounds = 0;
    long long surplus_blanks = 0;

    void settle_blanks() {
        expect(surplus_blanks <= 0, "an empty line comes before it");
        expect(surplus_blanks >= 0, "an empty line is due before it");
    }

public:
    explicit Input(Text text) : later_lines(text) {
        expect(text.substr(0, 3) != "\xEF\xBB\xBF", "it starts with a byte-order mark");
    }

    void expect(bool holds, const char *otherwise, Text detail = "") const {
        if (!holds) throw Invalid{std::max<size_t>(line, 1), otherwise + std::string(detail)};
    }

    void require(bool holds, const char *constraint) const { expect(holds, "it breaks ", constraint); }
    size_t bytes_left() const { return later_lines.size() + rest.size(); }

    Text peek() {
        while (!is_in_a_line && !later_lines.empty()) {
            size_t end = later_lines.find('\n');
            line++;
            expect(end != Text::npos, "the final newline is missing");
            rest = later_lines.substr(0, end);
            later_lines.remove_prefix(end + 1);
            is_in_a_line = !rest.empty();
            surplus_blanks += rest.empty();
            expect(rest.find('\r') == Text::npos, "it has a CR");
            expect(rest.empty() || !(is_space(rest.front()) || is_space(rest.back())), "it starts or ends with a space");
        }
        return rest;
    }

    Text token(bool whole_line = false) {
        expect(!peek().empty(), "it ends too soon");
        settle_blanks();
        size_t end = whole_line ? rest.size() : size_t(std::find_if(rest.begin(), rest.end(), is_space) - rest.begin());
        Text taken = rest.substr(0, end);
        expect(end == rest.size() || (rest[end] == ' ' && !is_space(rest[end + 1])), "one space is due between two values");
        rest.remove_prefix(std::min(end + 1, rest.size()));
        return taken;
    }

    void literal(Text text) {
        for (Text due : split(text)) expect(token() == due, "this is due: ", due);
    }

    // A real is its digits, with zeros added up to so many decimals.
    Span number(size_t decimals = 0) {
        Text text = token();
        bool is_negative = text[0] == '-';
        text.remove_prefix(is_negative);
        size_t whole = std::min(text.find('.'), text.size()), fraction = text.size() - std::min(whole + 1, text.size());
        bool is_plain = whole > 0 && (whole == 1 || text[0] != '0') && whole + decimals <= 36;
        is_plain = is_plain && fraction <= decimals && whole + 1 != text.size();
        Int value = 0;
        for (size_t at = 0; is_plain && at < text.size(); at++) {
            if (at == whole) continue;
            is_plain = '0' <= text[at] && text[at] <= '9';
            value = 10 * value + (text[at] - '0');
        }
        for (; is_plain && fraction < decimals; fraction++) value *= 10;
        is_plain = is_plain && value <= (1000000000000000000000000000000_n).low;
        expect(is_plain && (value > 0 || !is_negative || decimals > 0), "a plain number is due");
        return exactly(is_negative ? -value : value);
    }

    Word word(bool whole_line) {
        Word letters;
        for (Text text = token(whole_line); !text.empty();) {
            unsigned first = static_cast<unsigned char>(text[0]);
            size_t more = first < 0x80 ? 0 : first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
            char32_t letter = more ? first & (0x3Fu >> more) : first;
            bool is_sound = more < text.size() && (!more || (0xC0 <= first && first < 0xF8));
            for (size_t at = 1; is_sound && at <= more; at++) {
                is_sound = (text[at] & 0xC0) == 0x80;
                letter = letter << 6 | (text[at] & 0x3F);
            }
            const char32_t lowest[] = {0, 0x80, 0x800, 0x10000};
            expect(is_sound && lowest[more] <= letter && letter < 0x110000 && letter >> 11 != 0x1B, "it is not UTF-8");
            letters += letter;
            text.remove_prefix(more + 1);
        }
        return letters;
    }

    void end_line() {
        expect(rest.empty(), "it goes on past its last value");
        surplus_blanks -= !is_in_a_line;
        is_in_a_line = false;
    }

    void end() {
        expect(peek().empty(), "it comes after the end of the input");
        expect(surplus_blanks == 0, "the empty lines at the end are not as due");
    }

    Int count(Span stated) const {
        expect(stated.is_single() && stated.low >= 0, "the count of what follows is negative or missing");
        return stated.low;
    }

    // How many rounds of so many values the line has before its last few.
    Int count_on_line(size_t width, size_t after) {
        size_t tokens = split(peek()).size();
        return Int((tokens - std::min(tokens, after)) / width);
    }

    void end_round(size_t bytes_before) {
        empty_rounds += bytes_before == bytes_left();
        expect(empty_rounds <= 1000000, "over a million rounds of a repeat are empty");
    }

    bool takes_line(Text mark) {
        if (!peek().empty() && split(rest) != split(mark)) return false;
        literal(mark);
        end_line();
        return true;
    }

    // The first whose tokens fit; of several, the first whose length does too.
    size_t choose(const std::vector<Alternative> &all) {
        std::vector<Text> tokens = split(peek());
        size_t chosen = all.size();
        for (size_t index = 0; index < all.size(); index++) {
            const auto &[start, items] = all[index];
            bool fits = true;
            for (size_t at = 0; at < start.size(); at++)
                fits &= at < tokens.size() ? start[at].empty() || start[at] == tokens[at] : start[at].empty() && !start[0].empty();
            if (fits && items == tokens.size()) return index;
            if (fits) chosen = std::min(chosen, index);
        }
        expect(chosen < all.size(), "it is none of the lines that may come here");
        return chosen;
    }
};

// Words.

struct Alphabet {
    std::vector<std::pair<char32_t, char32_t>> ranges;

    bool has(char32_t letter) const {
        return std::any_of(ranges.begin(), ranges.end(), [&](auto range) { return range.first <= letter && letter <= range.second; });
    }

    Span count(const Word &word) const {
        return exactly(std::count_if(word.begin(), word.end(), [&](char32_t letter) { return has(letter); }));
    }
};

struct Pattern {
    enum { LETTER, SEQUENCE, EITHER, REPEATED } kind;
    Alphabet letters;
    std::vector<Pattern> parts;
    Span rounds;

    // Where a match can end that begins at one of these places.
    std::set<size_t> ends(const Word &word, std::set<size_t> starts) const {
        std::set<size_t> found;
        if (kind == LETTER) {
            for (size_t start : starts)
                if (start < word.size() && letters.has(word[start])) found.insert(found.end(), start + 1);
        } else if (kind == SEQUENCE) {
            for (const Pattern &part : parts) starts = part.ends(word, std::move(starts));
            return starts;
        } else if (kind == EITHER) {
            for (const Pattern &part : parts) found.merge(part.ends(word, starts));
        }
        for (Int done = 0; kind == REPEATED && !starts.empty() && done <= rounds.high; done++) {
            for (auto end = starts.begin(); done >= rounds.low && end != starts.end();)
                end = found.insert(*end).second ? std::next(end) : starts.erase(end);
            starts = parts[0].ends(word, std::move(starts));
        }
        return found;
    }

    bool matches(const Word &word) const { return ends(word, {0}).count(word.size()); }
};

inline Pattern letter(Alphabet letters) { return {Pattern::LETTER, letters, {}, ANY}; }
inline Pattern sequence(std::vector<Pattern> parts) { return {Pattern::SEQUENCE, {}, parts, ANY}; }
inline Pattern either(std::vector<Pattern> parts) { return {Pattern::EITHER, {}, parts, ANY}; }
inline Pattern repeated(Pattern part, Span fewest, Span most) { return {Pattern::REPEATED, {}, {part}, {fewest.low, most.high}}; }

// Equal words get equal numbers.
inline Int key_of(const Word &word) {
    static std::unordered_map<Word, size_t> keys;
    return Int(keys.emplace(word, keys.size()).first->second);
}

// A name of the layout. As a number, a word is its length.
struct Variable : Span {
    Word word;
    // Its values so far, if a later constraint needs them.
    std::vector<Int> values;

    void operator=(Span now) { low = now.low, high = now.high; }
    void operator=(Word now) { word = std::move(now), low = high = Int(word.size()); }
    Int key() const { return word.empty() ? low : key_of(word); }
    std::pair<Int, Word> value() const { return {word.empty() ? low : 0, word}; }
    Span distinct_letters() const { return exactly(Int(std::set<char32_t>(word.begin(), word.end()).size())); }

    // Becomes the element at a position from 1, unless that has not come.
    bool take(Span position, const std::vector<Int> &earlier, const Span *next) {
        Int at = position.is_single() ? minus(position.low, 1) : -1, count = Int(earlier.size());
        if (0 <= at && at < count) *this = exactly(earlier[size_t(at)]);
        if (at == count && next) *this = *next;
        return 0 <= at && at < count + (next != nullptr);
    }
};

// Constraints on many values.

using Values = std::vector<std::pair<Int, Word>>;

inline bool are_ordered(const Values &values, bool descend, bool strictly) {
    auto is_wrong = [&](const auto &a, const auto &b) { return a == b ? strictly : (a < b) == descend; };
    return std::adjacent_find(values.begin(), values.end(), is_wrong) == values.end();
}

template <class Compare> bool are_pairwise(const Values &first, const Values &second, Compare holds) {
    size_t count = std::min(first.size(), second.size());
    return std::equal(first.begin(), first.begin() + long(count), second.begin(), holds);
}

// If the list may be one of letters, and has only those, it is each letter that has to be in it.
inline bool are_among(const Values &values, Values listed, bool may_be_letters) {
    std::sort(listed.begin(), listed.end());
    auto is_listed = [&](const auto &value) { return std::binary_search(listed.begin(), listed.end(), value); };
    for (const auto &value : listed) may_be_letters &= value.second.size() == 1;
    return std::all_of(values.begin(), values.end(), [&](const auto &value) {
        auto has = [&](char32_t one) { return is_listed(std::pair<Int, Word>(0, Word(1, one))); };
        return may_be_letters && !value.second.empty() ? std::all_of(value.second.begin(), value.second.end(), has) : is_listed(value);
    });
}

// Every value of one name against every value of another.
struct Sides {
    Span extents[2] = {NONE, NONE};
    std::set<Int> values[2];

    void add(int side, Int value) {
        extents[side] = {std::min(extents[side].low, value), std::max(extents[side].high, value)};
    }

    bool are_in_order(int gap) const { return are_void(extents[0], extents[1]) || extents[0].high + gap <= extents[1].low; }
    bool are_equal() const { return are_in_order(0) && (are_void(extents[0], extents[1]) || extents[1].high <= extents[0].low); }
    bool stay_apart(int side, Int value) { return values[side].insert(value), !values[1 - side].count(value); }
};

// The values of some names, row after row.
using Rows = std::vector<Int>;

inline bool are_distinct(const Rows &rows, long width) {
    std::vector<Rows::const_iterator> sorted;
    for (auto row = rows.begin(); row != rows.end(); row += width) sorted.push_back(row);
    auto is_before = [&](auto a, auto b) { return std::lexicographical_compare(a, a + width, b, b + width); };
    std::sort(sorted.begin(), sorted.end(), is_before);
    return std::adjacent_find(sorted.begin(), sorted.end(), std::not_fn(is_before)) == sorted.end();
}

inline bool is_simple(Rows edges) {
    for (size_t at = 0; at < edges.size(); at += 2) {
        if (edges[at] == edges[at + 1]) return false;
        if (edges[at] > edges[at + 1]) std::swap(edges[at], edges[at + 1]);
    }
    return are_distinct(edges, 2);
}

// The same edges, with vertices below the number of their ends.
inline std::vector<size_t> renumbered(const Rows &edges) {
    Rows vertices = edges;
    std::sort(vertices.begin(), vertices.end());
    std::vector<size_t> ends;
    for (Int end : edges) ends.push_back(size_t(std::lower_bound(vertices.begin(), vertices.end(), end) - vertices.begin()));
    return ends;
}

// How many edges join two components.
inline Int joins(const Rows &edges) {
    std::vector<size_t> ends = renumbered(edges), leaders(ends.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    auto leader = [&](size_t vertex) {
        while (leaders[vertex] != vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
        return vertex;
    };
    Int count = 0;
    for (size_t at = 0; at < ends.size(); at += 2) {
        size_t from = leader(ends[at]), to = leader(ends[at + 1]);
        count += from != to;
        leaders[from] = to;
    }
    return count;
}

inline bool is_forest(const Rows &edges) { return 2 * joins(edges) == Int(edges.size()); }
inline bool is_connected(const Rows &edges, Span first, Span last) { return minus(last.high, first.low) <= joins(edges); }

inline bool is_acyclic(const Rows &edges) {
    std::vector<size_t> ends = renumbered(edges), entering(ends.size()), free;
    std::vector<std::vector<size_t>> leaving(ends.size());
    for (size_t at = 0; at < ends.size(); at += 2) leaving[ends[at]].push_back(ends[at + 1]), entering[ends[at + 1]]++;
    for (size_t vertex = 0; vertex < ends.size(); vertex++)
        if (!entering[vertex]) free.push_back(vertex);
    for (size_t at = 0; at < free.size(); at++)
        for (size_t to : leaving[free[at]])
            if (!--entering[to]) free.push_back(to);
    return free.size() == ends.size();
}

// The vertices are numbered from `first`, and any lower parent ends the way up.
inline bool are_parents(const Rows &parents, Int first, bool has_one_root) {
    Rows edges;
    Int vertex = first, roots = 0;
    for (Int parent : parents) {
        if (parent >= first + Int(parents.size())) return false;
        edges.insert(edges.end(), {vertex++, std::max(parent, first - 1)});
        roots += parent < first;
    }
    return (roots <= 1 || !has_one_root) && is_forest(edges);
}

using Grid = std::vector<Rows>;
enum Region { DIAGONAL, BORDER, ENDS };

inline bool is_symmetric(const Grid &grid) {
    for (size_t row = 0; row < grid.size(); row++) {
        if (grid[row].size() != grid.size()) return false;
        for (size_t column = 0; column < row; column++)
            if (grid[row][column] != grid[column][row]) return false;
    }
    return true;
}

inline bool is_filled(const Grid &grid, Region region, Int due) {
    for (size_t row = 0; row < grid.size(); row++) {
        for (size_t column = 0; column < grid[row].size(); column++) {
            int at_start = (row == 0) + (column == 0), at_end = (row + 1 == grid.size()) + (column + 1 == grid[row].size());
            bool is_in = region == DIAGONAL ? row == column : std::max(at_start, at_end) >= (region == BORDER ? 1 : 2);
            if (is_in && grid[row][column] != due) return false;
        }
    }
    return true;
}

// Each shape that an argument can name. The first is for no argument.
using Shapes = std::vector<std::pair<std::string, void (*)(Input &)>>;

// The input has to keep to one of the shapes that are named.
inline int validate(const Shapes &shapes, std::vector<std::string> names) {
    std::string text, complaint;
    char block[1 << 16];
    while (size_t size = std::fread(block, 1, sizeof block, stdin)) text.append(block, size);
    if (names.empty()) names.push_back(shapes[0].first);
    for (const std::string &name : names) {
        auto shape = std::find_if(shapes.begin(), shapes.end(), [&](const auto &own) { return own.first == name; });
        if (shape == shapes.end()) return std::fprintf(stderr, "there is no subtask %s\n", name.c_str()), 1;
        try {
            Input input(text);
            shape->second(input);
            input.end();
            return 42;
        } catch (const Invalid &invalid) {
            complaint += "line " + std::to_string(invalid.line) + ": " + invalid.why + "\n";
        }
    }
    std::fputs(complaint.c_str(), stderr);
    return 43;
}
