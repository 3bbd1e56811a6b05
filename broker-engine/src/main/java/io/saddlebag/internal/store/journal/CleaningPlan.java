package io.saddlebag.internal.store.journal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the segments that are worth freeing. Segments that are bound to each other form a chain, which can only go
 * oldest first; of each chain it takes the start that gains most.
 */
final class CleaningPlan {
    /** How much copying a spent byte is worth. */
    enum Effort {
        /** Disk use is well within bounds, and what is live will probably be consumed soon. */
        LIGHT(8),
        /** Keeps disk use under twice the live bytes. */
        STEADY(0.75),
        /** Somebody is being refused. */
        UTMOST(1.0 / 16);

        private final double spentBytesPerCopiedByte;

        Effort(double spentBytesPerCopiedByte) {
            this.spentBytesPerCopiedByte = spentBytesPerCopiedByte;
        }
    }

    /**
     * A segment at one moment.
     *
     * @param cost the bytes to write before it can go
     * @param boundTo the segments that must go first
     */
    record Candidate(Segment segment, long length, long liveBytes, long cost, List<Segment> boundTo) {
        long spentBytes() {
            return Math.max(0, length - cost);
        }
    }

    private CleaningPlan() {}

    /** The segments to free, oldest first. The candidates are in that order too. */
    static List<Segment> choose(List<Candidate> candidates, Effort effort) {
        int[] chains = chains(candidates);
        double[] gain = new double[chains.length];
        double[] bestGain = new double[chains.length];
        int[] bestEnd = new int[chains.length];
        for (int i = 0; i < chains.length; i++) {
            Candidate candidate = candidates.get(i);
            int chain = chains[i];
            gain[chain] += (double) candidate.spentBytes() - (double) candidate.cost() * effort.spentBytesPerCopiedByte;
            if (gain[chain] > bestGain[chain]) {
                bestGain[chain] = gain[chain];
                bestEnd[chain] = i + 1;
            }
        }
        List<Segment> chosen = new ArrayList<>();
        for (int i = 0; i < chains.length; i++) {
            if (i < bestEnd[chains[i]]) {
                chosen.add(candidates.get(i).segment());
            }
        }
        return chosen;
    }

    /** The damaged segments and all that must go before them, oldest first. */
    static List<Segment> damagedAndWhatBindsThem(List<Candidate> candidates) {
        Set<Segment> needed = new HashSet<>();
        Deque<Segment> chosen = new ArrayDeque<>();
        for (int i = candidates.size() - 1; i >= 0; i--) {
            Candidate candidate = candidates.get(i);
            if (candidate.segment().damaged || needed.contains(candidate.segment())) {
                chosen.push(candidate.segment());
                needed.addAll(candidate.boundTo());
            }
        }
        return List.copyOf(chosen);
    }

    /** For each candidate, the position of one that stands for its whole chain. */
    private static int[] chains(List<Candidate> candidates) {
        Map<Segment, Integer> positions = new HashMap<>();
        int[] parents = new int[candidates.size()];
        for (int i = 0; i < parents.length; i++) {
            parents[i] = i;
            positions.put(candidates.get(i).segment(), i);
            for (Segment earlier : candidates.get(i).boundTo()) {
                parents[root(parents, positions.getOrDefault(earlier, i))] = i;
            }
        }
        for (int i = parents.length - 1; i >= 0; i--) {
            parents[i] = root(parents, i);
        }
        return parents;
    }

    private static int root(int[] parents, int member) {
        int at = member;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }
}
