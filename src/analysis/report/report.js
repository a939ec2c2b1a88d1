// Sorts and filters the report's table, and opens its lists for printing. The rest of the page needs
// no script.
'use strict';

function sortKey(heading, cell) {
  const text = cell.textContent.trim();
  if (text === '') return null;
  if (heading.classList.contains('number')) return Number(text.replace(/[,%<]/g, ''));
  if (heading.classList.contains('size')) {
    return (cell.title || text).split('x').reduce((product, side) => product * side, 1) || null;
  }
  return text;
}

function sortBy(table, heading) {
  const direction = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  const collator = new Intl.Collator('en', {numeric: true});
  const keyed = Array.from(table.tBodies[0].rows, (row) => ({
    row,
    key: sortKey(heading, row.cells[heading.cellIndex]),
  }));
  keyed.sort(({key: a}, {key: b}) => {
    if (a === null || b === null) return (a === null) - (b === null); // empty cells go last
    return direction * (typeof a === 'number' ? a - b : collator.compare(a, b));
  });
  // Taking rows out of a live table one by one would cost quadratic time.
  const body = table.tBodies[0];
  body.replaceChildren();
  for (const {row} of keyed) body.append(row);
  for (const each of heading.parentElement.cells) each.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
}

// Lets a size be typed as a keyboard has it: 1024^2 for 1024², and either sign for "by".
function plain(text) {
  return text.toLowerCase().replace(/²/g, '^2').replace(/³/g, '^3').replace(/×/g, 'x');
}

// A cell's title holds the file's own spelling of a size or a status.
function searchText(row) {
  return plain(Array.from(row.cells, (cell) => `${cell.textContent} ${cell.title}`).join(' '));
}

function keepMatching(table, query) {
  const words = plain(query).split(/[\s·]+/).filter(Boolean);
  const rows = Array.from(table.tBodies[0].rows);
  for (const row of rows) {
    if (words.length) row.searchText ??= searchText(row);
    row.hidden = !words.every((word) => row.searchText.includes(word));
  }
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById('count').value = `${shown} of ${rows.length} rows`;
}

for (const table of document.querySelectorAll('#results table')) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener('click', () => sortBy(table, heading));
  }
  const filter = document.getElementById('filter');
  const refresh = () => keepMatching(table, filter.value);
  filter.addEventListener('input', refresh);
  // After Back, a browser refills the box without an input event, and some only after pageshow.
  addEventListener('pageshow', () => {
    refresh();
    setTimeout(refresh);
  });
}

addEventListener('beforeprint', () => {
  for (const list of document.querySelectorAll('details')) list.open = true;
});
