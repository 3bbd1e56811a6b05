package io.saddlebag.benchmarks.compare;

import io.saddlebag.benchmarks.report.Numbers;
import java.util.List;

/** An SVG bar chart. Each bar is a broker's speed as a part of the fastest one's, so longer is always better. */
final class Chart {
    private static final List<String> COLOURS = List.of("#b4531a", "#5b7c99", "#b3bec8");
    private static final int WIDTH = 760;
    private static final int LABEL_WIDTH = 190;
    private static final int LONGEST_BAR = 490;
    private static final int BAR_STEP = 13;
    private static final int ROW_STEP = 52;
    private static final int LEGEND_HEIGHT = 48;

    private final StringBuilder shapes = new StringBuilder();

    private Chart() {}

    static String of(List<Standing> standings) {
        Chart chart = new Chart();
        chart.legend();
        int y = LEGEND_HEIGHT;
        for (Standing standing : standings) {
            chart.row(standing, y);
            y += ROW_STEP;
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="11" fill="#222" role="img">
                <title>Saddlebag beside ActiveMQ and Artemis. Longer is faster.</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """.formatted(WIDTH, y, chart.shapes);
    }

    private void legend() {
        text(12, 26, "Longer is faster");
        for (int i = 0; i < COLOURS.size(); i++) {
            int x = LABEL_WIDTH + i * 110;
            bar(x, 16, BAR_STEP - 2, COLOURS.get(i));
            text(x + 16, 26, Contender.BROKERS.get(i).title);
        }
    }

    private void row(Standing standing, int top) {
        text(12, top + 16, "<tspan font-weight=\"bold\">" + standing.workload() + "</tspan>");
        text(12, top + 30, standing.unit());
        String metric = standing.target().metric();
        double best = Contender.BROKERS.stream()
                .flatMap(broker -> standing.figure(broker).stream())
                .mapToDouble(figure -> Scores.merit(metric, figure))
                .max()
                .orElseThrow();
        for (int i = 0; i < COLOURS.size(); i++) {
            int y = top + i * BAR_STEP;
            String colour = COLOURS.get(i);
            standing.figure(Contender.BROKERS.get(i)).ifPresent(figure -> {
                int length = (int) Math.round(LONGEST_BAR * Scores.merit(metric, figure) / best);
                bar(LABEL_WIDTH, y, length, colour);
                text(LABEL_WIDTH + length + 5, y + 10, Numbers.format(figure));
            });
        }
    }

    private void bar(int x, int y, int length, String colour) {
        shapes.append("<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n"
                .formatted(x, y, length, BAR_STEP - 2, colour));
    }

    private void text(int x, int y, String content) {
        shapes.append("<text x=\"%d\" y=\"%d\">%s</text>\n".formatted(x, y, content));
    }
}
