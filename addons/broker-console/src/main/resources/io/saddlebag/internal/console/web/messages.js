// Browsing a queue or subscription. The list stands still until it is asked to move, so that what is ticked stays put.
import { get, session } from './api.js';
import { locked } from './dialogs.js';
import { badge, button, h, update } from './dom.js';
import * as format from './format.js';
import { messageActions, showMessage } from './message.js';
import { cursors, grid } from './table.js';

const PREVIEW_LENGTH = 120;

function preview({ kind, text, entries, values, shortened }) {
  const content = text ?? JSON.stringify(entries ?? values);
  return content ? h('code.preview', content, shortened && '…') : h('span.zero', kind === 'none' ? 'no body' : kind);
}

/** Its refresh() takes the source's counters, by which it knows that the list is out of date. */
export function messageBrowser(source, firstSelector = '') {
  const selector = h('input', {
    type: 'search', value: firstSelector, placeholder: "Selector, such as region = 'EU'", 'aria-label': 'Selector', spellcheck: 'false',
  });
  const [bulk, body, age] = [h('div.bulk'), h('div'), h('span.note')];
  const pages = cursors(load);
  const ticked = new Set();
  let shown = { items: [] };
  let applied = firstSelector;
  let latest = 0;
  let countersAtLoad;

  function tick(messages, on) {
    messages.forEach(({ id }) => (on ? ticked.add(id) : ticked.delete(id)));
    draw();
  }

  const tickBox = (label, messages) => h('input', {
    type: 'checkbox',
    'aria-label': label,
    checked: messages.every(({ id }) => ticked.has(id)),
    onclick: (event) => tick(messages, event.target.checked),
  });

  const columns = () => [
    { title: tickBox('Select this page', shown.items), cell: (message) => tickBox(`Select ${message.id}`, [message]) },
    { title: 'Arrived', cell: (message) => button(format.time(message.arrival), () => showMessage(message, source), { class: 'link' }) },
    { title: 'Body', cell: (message) => h('div.opens', { onclick: () => showMessage(message, source) }, preview(message.body)) },
    { title: 'Delivery', cell: (message) => [
      message.persistent ? 'persistent' : 'non-persistent',
      message.deadLetter && badge(message.deadLetter.reason, 'critical'),
      message.notBefore && badge('delayed', 'warning')] },
    { title: 'Priority', numeric: true, cell: (message) => String(message.priority) },
    { title: 'Time left', numeric: true, cell: ({ timeLeft }) => (timeLeft === undefined ? h('span.zero', '–') : format.timeLeft(timeLeft)) },
    { title: 'Size', numeric: true, cell: (message) => format.bytes(message.body.size) }];

  function draw() {
    const dead = shown.items.some((message) => message.deadLetter);
    const [label, selection, what] = ticked.size
      ? [`${format.number(ticked.size)} selected`, { ids: [...ticked] }, format.count(ticked.size, 'message')]
      : applied
        ? ['All that match', { selector: applied }, 'all matching messages']
        : ['All messages', { all: true }, 'all messages'];
    update(bulk, shown.items.length > 0 && [h('span', label), messageActions(source, selection, what, { dead, small: true })]);
    update(body,
      grid(columns(), shown.items, { key: ({ id }) => id, empty: applied ? 'No waiting message matches.' : 'No messages are waiting.' }),
      pages.pager(shown, 'Messages'));
  }

  async function load() {
    const asked = ++latest;
    countersAtLoad = undefined;
    update(age);
    if (!session.user) {
      update(body, locked('Message contents need a login.'));
      return;
    }
    const result = await get('messages', { ...source, selector: applied, cursor: pages.current(), bodyLimit: PREVIEW_LENGTH })
      .catch((error) => ({ items: [], error }));
    if (asked !== latest) return;
    shown = result;
    ticked.clear();
    draw();
    if (result.error) update(body, h('p.problem', { role: 'alert' }, result.error.message));
  }

  function browse(event) {
    event.preventDefault();
    applied = selector.value.trim();
    pages.reset();
    load();
  }

  async function refresh({ enqueueCount, dequeueCount, inFlightCount }) {
    const counters = `${enqueueCount}/${dequeueCount}/${inFlightCount}`;
    const outdated = (countersAtLoad ?? counters) !== counters;
    // An empty list has nothing to keep in place.
    if (latest === 0 || (outdated && !shown.items.length && !applied)) await load();
    else if (outdated) update(age, 'changed since this list was read');
    countersAtLoad ??= counters;
  }

  return {
    node: h('section.card.flush.messages',
      h('div.toolbar', h('h2', 'Messages ', age),
        session.user && h('form', { onsubmit: browse }, selector, h('button', 'Refresh'))), bulk, body),
    changed: load,
    refresh,
  };
}
