package io.saddlebag.internal.store.journal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Holders in order of id, immutable. Many are split into halves, so that taking one out copies only the path to it, and
 * comparing the result with a near relative skips all that they share. Large trees with the same holders and different
 * pasts may be unequal, which costs only some sharing.
 */
abstract sealed class HolderTree {
    private static final int LEAF_SIZE = 32;

    final int size;
    private final int hash;

    private HolderTree(int size, int hash) {
        this.size = size;
        this.hash = hash;
    }

    /** It may keep the array. */
    static HolderTree of(HolderState[] members) {
        if (members.length <= LEAF_SIZE) {
            int hash = 0;
            for (HolderState member : members) {
                hash += hashOf(member);
            }
            return new Leaf(members, hash);
        }
        return of(members, 0, members.length);
    }

    private static HolderTree of(HolderState[] members, int from, int to) {
        if (to - from <= LEAF_SIZE) {
            return of(Arrays.copyOfRange(members, from, to));
        }
        int middle = (from + to) >>> 1;
        return new Halves(of(members, from, middle), members[middle].id, of(members, middle, to));
    }

    /** A tree's hash is the sum of these, so taking a holder out reads no other. */
    private static int hashOf(HolderState member) {
        long mixed = member.id * 0x9E3779B97F4A7C15L;
        return Long.hashCode((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L);
    }

    abstract boolean contains(HolderState state);

    /** The member must be one of these. */
    abstract HolderTree without(HolderState member);

    /** The caller must not change the array. */
    abstract HolderState[] toArray();

    abstract void copyTo(HolderState[] array, int offset);

    abstract boolean hasPartsOf(HolderTree other);

    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other || (other instanceof HolderTree that && hash == that.hash && hasPartsOf(that));
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    private static final class Leaf extends HolderTree {
        private final HolderState[] members;

        Leaf(HolderState[] members, int hash) {
            super(members.length, hash);
            this.members = members;
        }

        @Override
        boolean contains(HolderState state) {
            return indexOf(state) >= 0;
        }

        @Override
        HolderTree without(HolderState member) {
            int index = indexOf(member);
            HolderState[] rest = Arrays.copyOf(members, size - 1);
            System.arraycopy(members, index + 1, rest, index, rest.length - index);
            return new Leaf(rest, hashCode() - hashOf(member));
        }

        private int indexOf(HolderState state) {
            for (int i = 0; i < size; i++) {
                if (members[i] == state) {
                    return i;
                }
            }
            return -1;
        }

        @Override
        HolderState[] toArray() {
            return members;
        }

        @Override
        void copyTo(HolderState[] array, int offset) {
            System.arraycopy(members, 0, array, offset, size);
        }

        @Override
        boolean hasPartsOf(HolderTree other) {
            return other instanceof Leaf that && Arrays.equals(members, that.members);
        }
    }

    private static final class Halves extends HolderTree {
        private final HolderTree low;
        private final long highFrom;
        private final HolderTree high;

        Halves(HolderTree low, long highFrom, HolderTree high) {
            super(low.size + high.size, low.hashCode() + high.hashCode());
            this.low = low;
            this.highFrom = highFrom;
            this.high = high;
        }

        @Override
        boolean contains(HolderState state) {
            return (state.id < highFrom ? low : high).contains(state);
        }

        @Override
        HolderTree without(HolderState member) {
            Halves rest = member.id < highFrom
                    ? new Halves(low.without(member), highFrom, high)
                    : new Halves(low, highFrom, high.without(member));
            if (rest.low.size == 0 || rest.high.size == 0) {
                return rest.low.size == 0 ? rest.high : rest.low;
            }
            return rest.size <= LEAF_SIZE ? new Leaf(rest.toArray(), rest.hashCode()) : rest;
        }

        @Override
        HolderState[] toArray() {
            HolderState[] all = new HolderState[size];
            copyTo(all, 0);
            return all;
        }

        @Override
        void copyTo(HolderState[] array, int offset) {
            low.copyTo(array, offset);
            high.copyTo(array, offset + low.size);
        }

        @Override
        boolean hasPartsOf(HolderTree other) {
            return other instanceof Halves that && low.equals(that.low) && high.equals(that.high);
        }
    }
}
