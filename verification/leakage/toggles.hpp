// Counts the bits that change in each register, cycle by cycle.
#pragma once

#include <cstdint>
#include <cstring>
#include <tuple>
#include <vector>

#include "registers.hpp"

namespace signet {

// Nothing here branches on data, which is random and would take most of a t-test's time.
class Toggles {
public:
    void watch(const Registers& registers, const uint32_t* places, size_t count) {
        pieces_ = {};
        counts_.assign(count, 0);
        for (uint32_t owner = 0; owner < count; ++owner) {
            const Register& each = registers.all().at(places[owner]);
            const uint8_t *next = each.data, *end = next + each.bytes();
            std::apply([&](auto&... sizes) { (cut(sizes, next, end, owner), ...); }, pieces_);
        }
    }

    // For each of the next cycles, `sums` has a row that gains the registers' toggles, and a row
    // that gains their squares.
    void start(uint32_t* sums, uint32_t cycles) {
        sums_ = sums;
        cycles_left_ = sums ? cycles : 0;
        if (sums) count();
    }

    void sample() {
        if (cycles_left_ == 0) return;
        count();
        const size_t width = counts_.size();
        for (size_t n = 0; n < width; ++n) sums_[n] += counts_[n];
        for (size_t n = 0; n < width; ++n) sums_[width + n] += uint32_t{counts_[n]} * counts_[n];
        sums_ += 2 * width;
        --cycles_left_;
    }

private:
    template <typename Word>
    struct Piece {
        const uint8_t* data;
        uint32_t owner;
        Word last;
    };

    template <typename Word>
    using Pieces = std::vector<Piece<Word>>;

    template <typename Word>
    static void cut(Pieces<Word>& pieces, const uint8_t*& next, const uint8_t* end, uint32_t owner) {
        for (; static_cast<size_t>(end - next) >= sizeof(Word); next += sizeof(Word)) {
            pieces.push_back({next, owner, 0});
        }
    }

    void count() {
        counts_.assign(counts_.size(), 0);
        std::apply([&](auto&... sizes) { (count(sizes), ...); }, pieces_);
    }

    template <typename Word>
#ifdef __x86_64__
    [[gnu::target("popcnt")]]
#endif
    void count(Pieces<Word>& pieces) {
        uint16_t* const counts = counts_.data();
        for (Piece<Word>& piece : pieces) {
            Word value;
            std::memcpy(&value, piece.data, sizeof value);
            const int ones = __builtin_popcountll(value ^ piece.last);
            counts[piece.owner] = static_cast<uint16_t>(counts[piece.owner] + ones);
            piece.last = value;
        }
    }

    std::tuple<Pieces<uint64_t>, Pieces<uint32_t>, Pieces<uint16_t>, Pieces<uint8_t>> pieces_;
    std::vector<uint16_t> counts_;
    uint32_t* sums_ = nullptr;
    uint32_t cycles_left_ = 0;
};

}  // namespace signet
