// Adds up an array, as a contestant would.
#include <iostream>
#include <vector>

int main() {
    int count;
    std::cin >> count;
    std::vector<long long> values(count);
    long long sum = 0;
    for (long long &value : values) {
        std::cin >> value;
        sum += value;
    }
    std::cout << sum << '\n';
}
