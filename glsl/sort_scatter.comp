#version 460
// Moves each key, and the sprite it stands for, to its place by one digit. One workgroup a block.

#include "common/compute.glsl"
#include "sort/inputs.glsl"
#include "sort/scan.glsl"

const uint WORDS = WORKGROUP_SIZE / 32u;

// Where this block's next key with each digit goes.
shared uint next_place[SORT_DIGITS];
// For each digit, a bit for every thread that holds it in this round.
shared uint holders[SORT_DIGITS][WORDS];

// Returns how many keys there are in all.
uint start_places() {
    uint start = 0u;
    for (uint first = 0u; first < digits_in_use(); first += WORKGROUP_SIZE) {
        uint digit = first + gl_LocalInvocationIndex;
        bool in_use = digit < digits_in_use();
        uint total;
        uint before = sum_before(in_use ? scratch[total_place(digit)] : 0u, total);
        if (in_use) next_place[digit] = start + before + scratch[count_place(digit, gl_WorkGroupID.x)];
        for (uint word = 0u; word < WORDS; word++) holders[digit][word] = 0u;
        start += total;
    }
    barrier();  // places and bits are set before any round uses them
    return start;
}

// Sprites go to and fro between the order and its spare, so that the last pass ends in the order.
void move(uint key, uint from, uint to) {
    uint passes_left = pass.pass_count - 1u - pass.number;
    bool to_order = passes_left % 2u == 0u;
    uint sprite = pass.first_sprite + from;
    if (pass.number != 0u) sprite = to_order ? scratch[pass.spare_order + from] : order[pass.first_sprite + from];
    if (to_order) {
        order[pass.first_sprite + to] = sprite;
    } else {
        scratch[pass.spare_order + to] = sprite;
    }
    if (pass.pass_count != 1u) scratch[pass.keys_to + to] = key;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    uint visible = start_places();
    if (pass.number == 0u && gl_GlobalInvocationID.x == 0u) scratch[TALLY_VISIBLE] = visible;

    uint own_word = thread / 32u;
    uint own_bit = 1u << (thread % 32u);
    uvec2 block = block_range();
    for (uint first = block.x; first < block.y; first += WORKGROUP_SIZE) {
        uint from = first + thread;
        uint key = from < block.y ? scratch[pass.keys_from + from] : NONE;
        uint digit = digit_of(key);
        if (key != NONE) atomicOr(holders[digit][own_word], own_bit);
        barrier();  // all bits are set before they are counted

        uint ahead = 0u;
        uint holding = 0u;
        for (uint word = 0u; word < WORDS; word++) {
            uint bits = holders[digit][word];
            if (word == own_word) ahead = holding + bitCount(bits & (own_bit - 1u));
            holding += bitCount(bits);
        }
        uint to = next_place[digit] + ahead;
        barrier();  // bits and places are read before they change

        if (key != NONE) {
            move(key, from, to);
            atomicAnd(holders[digit][own_word], ~own_bit);
            if (ahead == holding - 1u) next_place[digit] = to + 1u;
        }
        barrier();  // and have changed before the next round
    }
}
