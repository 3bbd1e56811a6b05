// The three live charts: depth, rates and the age of the oldest message.
import { get } from './api.js';
import { button, h, svg, update } from './dom.js';
import * as format from './format.js';

const HEIGHT = 150;
const MARGIN = { left: 46, right: 6, top: 8, bottom: 22 };
const SPANS = [60_000, 120_000, 600_000];
const AGE_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400].map((s) => s * 1000);

let span = SPANS[1];

/** A round number for the middle of an axis. */
function decimalStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return [1, 2, 3, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

const ageStep = (least) => AGE_STEPS.find((step) => step >= least) ?? decimalStep(least / 86_400_000) * 86_400_000;

/** A counter as a rate over the last three samples, which hides the beat between a sender and the sampler. */
const perSecond = (counter) => (history) => history.time.map((time, i) => {
  const from = Math.max(0, i - 3);
  const change = Math.max(0, history[counter][i] - history[counter][from]);
  return i === 0 ? undefined : (1000 * change) / (time - history.time[from]);
});

const CHARTS = [
  { title: 'Depth', show: format.number, axis: format.compact, step: decimalStep,
    lines: [{ tone: 'one', values: (history) => history.queueSize }] },
  { title: 'Rates', show: format.rate, axis: format.compact, step: decimalStep,
    lines: [{ name: 'in', tone: 'two', values: perSecond('enqueueCount') }, { name: 'out', tone: 'one', values: perSecond('dequeueCount') }] },
  { title: 'Oldest message', show: format.duration, axis: format.duration, step: ageStep,
    lines: [{ tone: 'four', values: (history) => history.headAge }] },
];

function chart({ title, show, axis, step, lines }) {
  const node = h('figure.chart');
  let history = { time: [] };
  let pointer;

  function draw() {
    const width = node.clientWidth;
    const end = history.time.at(-1);
    if (end === undefined) {
      update(node, h('figcaption', h('span', title)), h('div.blank', 'Waiting for the first sample'));
      return;
    }
    const x = (time) => MARGIN.left + (1 - (end - time) / span) * (width - MARGIN.left - MARGIN.right);
    const plotted = lines.map((line) => ({
      ...line,
      points: line.values(history).map((value, i) => ({ time: history.time[i], value }))
        .filter((point) => point.value !== undefined && point.time >= end - span),
    }));
    const middle = step(Math.max(0, ...plotted.flatMap((line) => line.points.map((point) => point.value))) / 2);
    const y = (value) => MARGIN.top + (1 - value / (2 * middle)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
    const read = ({ points }) => points.find((point) => pointer !== undefined && x(point.time) >= pointer) ?? points.at(-1);
    const marked = pointer !== undefined && read(plotted[0]);

    update(node,
      h('figcaption', h('span', title, marked && h('small', ` at ${format.clock(marked.time)}`)),
        plotted.map((line) => h(`b.${line.tone}`, line.name && h('small', line.name), (marked || !line.name) && show(read(line)?.value ?? 0)))),
      svg('svg', { height: HEIGHT, role: 'img', 'aria-label': `${title} over the last ${format.duration(span)}` },
        [0, middle, 2 * middle].map((value) => [
          svg('line', { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(value), y2: y(value) }),
          svg('text', { x: MARGIN.left - 8, y: y(value) + 4, 'text-anchor': 'end' }, axis(value))]),
        ['start', 'middle', 'end'].map((anchor, i) => {
          const time = end - span + (i * span) / 2;
          return svg('text', { x: x(time), y: HEIGHT - 4, 'text-anchor': anchor }, format.clock(time));
        }),
        plotted.filter((line) => line.points.length).map(({ tone, points }) => {
          const path = `M${points.map((point) => `${x(point.time).toFixed(1)} ${y(point.value).toFixed(1)}`).join('L')}`;
          return svg('g', { class: tone },
            lines.length === 1 && svg('path', { class: 'area', d: `${path}V${y(0)}H${x(points[0].time)}Z` }),
            svg('path', { class: 'line', d: path }));
        }),
        marked && svg('line', { class: 'cursor', x1: x(marked.time), x2: x(marked.time), y1: MARGIN.top, y2: y(0) })));
  }

  const point = (at) => {
    pointer = at;
    draw();
  };
  node.onpointermove = (event) => point(event.clientX - node.getBoundingClientRect().left);
  node.onpointerleave = () => point(undefined);
  return { node, set(latest) { history = latest; draw(); } };
}

/** The charts of a destination, or of the whole broker if there is none. */
export function charts(destination) {
  const all = CHARTS.map(chart);
  const choice = h('div.segments', { role: 'group', 'aria-label': 'Time shown' });
  let history = { time: [] };

  function draw() {
    update(choice, SPANS.map((millis) =>
      button(format.duration(millis), () => { span = millis; draw(); }, { 'aria-pressed': String(millis === span) })));
    all.forEach((one) => one.set(history));
  }

  return {
    node: h('section.card', h('div.toolbar', h('h2', 'Activity'), choice), h('div.charts', all.map((one) => one.node))),
    async refresh() {
      history = await get('history', { destination });
      draw();
    },
  };
}
