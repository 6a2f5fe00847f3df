#include "shared/frontend/c/offsets.h"

/* Offsets and strides past this are not tracked, which keeps their sums far from overflow. */
static const int64_t FARTHEST = INT64_C(1) << 48;

static bool is_near(Number offset) { return -FARTHEST < offset && offset < FARTHEST; }

static Offsets unbounded(Number member, Number stride) {
    stride = stride != 0 && is_near(stride) ? stride : 1;
    return (Offsets){(int64_t)number_mod(member, stride), OFFSETS_UNBOUNDED, (int64_t)stride};
}

static Offsets bounded(Number low, Number high, Number stride) {
    if (!is_near(low) || !is_near(high)) {
        return unbounded(low, stride);
    }
    return (Offsets){(int64_t)low, (int64_t)high, low == high ? 0 : (int64_t)stride};
}

Offsets offsets_single(Number offset) { return bounded(offset, offset, 0); }

Offsets offsets_shift(Offsets offsets, Number distance) {
    return offsets_are_bounded(offsets)
               ? bounded(offsets.low + distance, offsets.high + distance, offsets.stride)
               : unbounded(offsets.low + distance, offsets.stride);
}

Offsets offsets_spread(Offsets offsets, Number stride, int64_t count) {
    if (stride == 0) {
        return offsets;
    }
    Number common = number_gcd(offsets.stride, stride);
    return count > 0 && offsets_are_bounded(offsets)
               ? bounded(offsets.low, offsets.high + ((count - 1) * stride), common)
               : unbounded(offsets.low, common);
}

Offsets offsets_widen(Offsets first, Offsets second) {
    return unbounded(first.low,
                     number_gcd(number_gcd(first.stride, second.stride), first.low - second.low));
}

static bool divides(int64_t divisor, int64_t number) {
    return divisor == 0 ? number == 0 : number % divisor == 0;
}

bool offsets_have(Offsets offsets, int64_t offset) {
    return divides(offsets.stride, offset - offsets.low) &&
           (!offsets_are_bounded(offsets) || (offsets.low <= offset && offset <= offsets.high));
}

bool offsets_include(Offsets outer, Offsets inner) {
    return offsets_have(outer, inner.low) && divides(outer.stride, inner.stride) &&
           inner.high <= outer.high;
}

static bool ends_before(Slice first, Slice second) {
    return offsets_are_bounded(first.offsets) && offsets_are_bounded(second.offsets) &&
           first.offsets.high + first.size <= second.offsets.low;
}

int64_t slices_overlap(Slice first, Slice second) {
    if (ends_before(first, second) || ends_before(second, first)) {
        return 0;
    }
    int64_t period = (int64_t)number_gcd(first.offsets.stride, second.offsets.stride);
    int64_t cell = 0;
    for (int64_t lead = 1 - second.size; lead < first.size; lead++) {
        if (divides(period, second.offsets.low - first.offsets.low - lead)) {
            cell = (int64_t)number_gcd(number_gcd(cell, lead), number_gcd(first.size, second.size));
        }
    }
    return cell;
}
