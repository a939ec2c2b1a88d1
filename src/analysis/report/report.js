// Sorts and filters the report's table. The rest of the page needs no script.
'use strict';

function sortKey(heading, text) {
  if (text === '') return null;
  if (heading.classList.contains('number')) return Number(text);
  if (heading.classList.contains('size')) {
    return text.split('x').reduce((product, side) => product * Number(side), 1) || null;
  }
  return text;
}

function sortBy(table, heading) {
  const direction = heading.getAttribute('aria-sort') === 'ascending' ? -1 : 1;
  const collator = new Intl.Collator('en', {numeric: true});
  const keyed = Array.from(table.tBodies[0].rows, (row) => ({
    row,
    key: sortKey(heading, row.cells[heading.cellIndex].textContent.trim()),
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

function keepMatching(table, query) {
  const words = query.toLowerCase().split(/\s+/);
  for (const row of Array.from(table.tBodies[0].rows)) {
    const text = Array.from(row.cells, (cell) => cell.textContent).join(' ').toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

for (const table of document.querySelectorAll('#results table')) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener('click', () => sortBy(table, heading));
  }
  const filter = document.getElementById('filter');
  filter.addEventListener('input', () => keepMatching(table, filter.value));
}
