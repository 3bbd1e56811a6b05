// One message in full, and what can be done to messages.
import { get, getBlob, post } from './api.js';
import { change, field, show, toast } from './dialogs.js';
import { button, facts, h, nameOf, update } from './dom.js';
import * as format from './format.js';
import { reissue } from './reissue.js';

const transfer = (verb, done) => (source, selection, what) => change(
  { title: `${verb} ${what}`, verb, fields: field('To', 'to', { required: true, hint: 'A queue, or topic://name.' }) },
  async ({ to }) => {
    const { count } = await post(verb.toLowerCase(), { ...source, ...selection, to: to.trim() });
    if (!count) throw new Error(`Nothing was ${done.toLowerCase()}: the messages have gone, or nothing subscribes to ${to}.`);
    return `${done} ${format.count(count, 'message')} to ${to}`;
  });

const remove = (source, selection, what) => change(
  { title: `Delete ${what}?`, text: 'This cannot be undone.', verb: 'Delete', danger: true },
  async () => `Deleted ${format.count((await post('delete', { ...source, ...selection })).count, 'message')}`);

/** The buttons for a selection, which `what` names in the questions. */
export function messageActions(source, selection, what, { dead, small, transfers = true, after }) {
  const action = (label, run, tone = '') =>
    button(label, async () => (await run(source, selection, what)) && after?.(), { class: `${tone} ${small ? 'small' : ''}` });
  return h('div.actions',
    dead && action('Reissue', reissue, 'primary'),
    transfers && [action('Move', transfer('Move', 'Moved')), action('Copy', transfer('Copy', 'Copied'))],
    action('Delete', remove, 'danger'));
}

/** The ways to show a body, best first. */
function views({ kind, text, base64, entries, values }) {
  if (entries || values) return { JSON: JSON.stringify(entries ?? values, null, 2) };
  if (text === undefined && base64 === undefined) return {};
  const data = text === undefined ? Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)) : new TextEncoder().encode(text);
  const decoded = text ?? new TextDecoder().decode(data);
  const readable = text !== undefined || (kind === 'bytes' && !/[\x00-\x08\ufffd]/.test(decoded.slice(0, -1)));
  const json = readable && format.indentJson(decoded);
  return { ...(json && { JSON: json }), ...(readable && { Text: decoded }), Hex: format.hexDump(data) };
}

async function download(source, id) {
  const href = URL.createObjectURL(await getBlob('body', { ...source, id }));
  h('a', { href, download: id.replace(/[^\w-]/g, '_') }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function bodySection({ id, body }, source) {
  const all = views(body);
  const [tabs, content] = [h('div.segments', { role: 'group', 'aria-label': 'Show the body as' }), h('pre.body', { tabindex: 0 })];
  function choose(chosen) {
    update(tabs, Object.keys(all).map((name) => button(name, () => choose(name), { 'aria-pressed': String(name === chosen) })));
    update(content, all[chosen] || '(empty)');
  }
  choose(Object.keys(all)[0]);
  return h('section',
    h('div.toolbar', h('h3', 'Body ', h('span.note', `${body.kind}, ${format.bytes(body.size)}`)), tabs,
      source && button('Download', () => download(source, id).catch((error) => toast(error.message, 'critical')), { class: 'small' })),
    body.kind === 'object' && h('p.note', 'A serialized Java object. The console never opens one, so these are its bytes.'),
    body.shortened && h('p.notice', `Shortened: this is only the start of ${format.bytes(body.size)}.${source ? ' The download has it all.' : ''}`),
    content);
}

function failureSection({ deadLetter: letter }) {
  return h('section.failure', h('h3', 'Why it is a dead letter'), letter.exception && h('p.exception', letter.exception),
    facts([
      ['Reason', letter.reason], ['Origin', nameOf(letter.origin)], ['Subscription', letter.subscription], ['Route', letter.routeId],
      ['When', format.time(letter.time)], ['Attempts', String(letter.attempts)], ['Reissues', String(letter.reissues)]]),
    letter.stackTrace && h('pre.trace', { tabindex: 0 }, letter.stackTrace));
}

function propertySection({ properties, deadLetter }) {
  // The stack trace is shown above.
  const rows = Object.entries(properties).filter(([name]) => !(deadLetter && name === 'dlqStackTrace'));
  return rows.length > 0 && h('section', h('h3', 'Properties'), h('table.properties',
    h('tbody', rows.map(([name, value]) => h('tr', h('th', { scope: 'row' }, name), h('td', h('code', String(value))))))));
}

/** Shows a listed message. With its source, the rest of a shortened body is fetched, and it can be acted on. */
export async function showMessage(listed, source) {
  const message = source && listed.body.shortened ? await get('message', { ...source, id: listed.id }).catch(() => listed) : listed;
  const close = () => dialog.close();
  const dialog = show('dialog.drawer', 'Message',
    h('header.heading', h('h2', 'Message'),
      source && messageActions(source, { ids: [message.id] }, 'this message', { dead: message.deadLetter, after: close }),
      button('Close', close, { autofocus: true })),
    h('p', h('code', message.id)),
    facts([
      ['Delivery', message.persistent ? 'persistent' : 'non-persistent'],
      ['Priority', String(message.priority)],
      ['Time left', message.timeLeft === undefined ? 'never expires' : format.timeLeft(message.timeLeft)],
      ['Deliveries', String(message.deliveries)],
      ['Sent', format.time(message.timestamp)],
      ['Arrived', format.time(message.arrival)],
      ['Not before', format.time(message.notBefore)],
      ['First sent to', message.originalDestination],
      ['Reply to', message.replyTo],
      ['Type', message.type],
      ['Correlation id', message.correlationId],
      ['Trace id', message.traceId]]),
    message.deadLetter && failureSection(message),
    bodySection(message, source),
    propertySection(message));
  dialog.addEventListener('click', (event) => event.target === dialog && event.offsetX < 0 && close());
}
