// Counts the bits that change in each register, cycle by cycle.
#pragma once

#include <cstdint>
#include <cstring>
#include <vector>

#include "registers.hpp"

namespace signet {

// Nothing here branches on data, which is random and would take most of a t-test's time.
class Toggles {
public:
    // Counting is fastest if registers of one size come together.
    void watch(const Registers& registers, const uint32_t* places, size_t count) {
        groups_.clear();
        for (const uint32_t* place = places; place != places + count; ++place) {
            const Register& each = registers.all().at(*place);
            if (groups_.empty() || groups_.back().bytes != each.bytes()) {
                groups_.push_back({each.bytes(), {}, {}});
            }
            groups_.back().data.push_back(each.data);
        }
    }

    // For each of the next cycles and each register, `sums` has a number that gains the toggles,
    // and one that gains their square.
    void start(uint32_t* sums, uint32_t cycles) {
        sums_ = sums;
        cycles_left_ = sums ? cycles : 0;
        if (cycles_left_ == 0) return;
        for (Group& group : groups_) {
            group.last.clear();
            for (const uint8_t* data : group.data) {
                group.last.insert(group.last.end(), data, data + group.bytes);
            }
        }
    }

    void sample() {
        if (cycles_left_ == 0) return;
        for (Group& group : groups_) {
            switch (group.bytes) {
            case 1: count<1>(group); break;
            case 2: count<2>(group); break;
            case 4: count<4>(group); break;
            case 8: count<8>(group); break;
            default: count<0>(group);
            }
        }
        --cycles_left_;
    }

private:
    struct Group {
        size_t bytes;  // of each register
        std::vector<const uint8_t*> data;
        std::vector<uint8_t> last;
    };

    // With a size of 0, it takes the group's.
    template <size_t kBytes>
#ifdef __x86_64__
    [[gnu::target("popcnt")]]
#endif
    void count(Group& group) {
        const size_t bytes = kBytes ? kBytes : group.bytes;
        uint8_t* last = group.last.data();
        uint32_t* sums = sums_;
        for (const uint8_t* data : group.data) {
            const uint8_t* const end = data + bytes;
            uint64_t ones = 0;
            while (end - data >= 8) ones += __builtin_popcountll(changed<uint64_t>(data, last));
            if (end - data >= 4) ones += __builtin_popcount(changed<uint32_t>(data, last));
            if (end - data >= 2) ones += __builtin_popcount(changed<uint16_t>(data, last));
            if (end - data >= 1) ones += __builtin_popcount(changed<uint8_t>(data, last));
            // One addition for both, since neither sum overflows.
            store(sums, load<uint64_t>(sums) + (ones | ones * ones << 32));
            sums += 2;
        }
        sums_ = sums;
    }

    // Moves both pointers on by a word.
    template <typename Word>
    static Word changed(const uint8_t*& data, uint8_t*& last) {
        const Word before = load<Word>(last), now = load<Word>(data);
        store(last, now);
        data += sizeof(Word);
        last += sizeof(Word);
        return before ^ now;
    }

    template <typename Word>
    static Word load(const void* from) {
        Word word;
        std::memcpy(&word, from, sizeof word);
        return word;
    }

    template <typename Word>
    static void store(void* to, Word word) {
        std::memcpy(to, &word, sizeof word);
    }

    std::vector<Group> groups_;
    uint32_t* sums_ = nullptr;
    uint32_t cycles_left_ = 0;
};

}  // namespace signet
