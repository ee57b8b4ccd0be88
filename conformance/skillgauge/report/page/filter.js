"use strict";
const form = document.getElementById("filter");
const items = [...document.querySelectorAll("[data-item]")].map((element) => ({
  element,
  text: `${element.dataset.item} ${element.textContent}`.toLowerCase(),
  outcomes: [...element.querySelectorAll(".pill")].map((pill) => pill.textContent),
}));

function filter() {
  const words = form.words.value.toLowerCase().split(/\s+/);
  const wanted = form.outcome.value.split(" ").filter(Boolean);
  for (const { element, text, outcomes } of items) {
    const hasOutcome = !wanted.length || wanted.some((outcome) => outcomes.includes(outcome));
    element.hidden = !(hasOutcome && words.every((word) => text.includes(word)));
  }
  for (const group of document.querySelectorAll("[data-group]")) {
    group.hidden = !group.querySelector("[data-item]:not([hidden])");
  }
  document.getElementById("nothing").hidden = items.some(({ element }) => !element.hidden);
}

// A link may lead to something that is filtered out or folded up.
function reveal(hash) {
  const element = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (!element) return;
  if (element.closest("[hidden]")) {
    form.reset();
    filter();
  }
  if (element.matches("details")) element.open = true;
  element.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link) reveal(link.hash);
});
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
