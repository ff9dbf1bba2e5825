// The visible element that a person would mean: by its exact words, else by a CSS selector, else
// by part of its words. Controls come before other elements, and inner elements before outer ones.
const [wanted, isField] = arguments;
const visible = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const fields = "input, textarea, select, [contenteditable]";
const candidates = isField
  ? visible(fields)
  : [...visible(`a, button, summary, [role=button], [onclick], ${fields}`), ...visible("body *").reverse()];
const names = (element) =>
  [
    ...[...(element.labels ?? [])].map((label) => label.innerText),
    element.ariaLabel,
    element.placeholder,
    isField ? element.name : element.innerText,
    element.matches("[type=submit], [type=button]") && element.value,
  ]
    .filter(Boolean)
    .map((name) => name.replace(/\s+/g, " ").trim());
const bySelector = () => (CSS.supports(`selector(${wanted})`) ? visible(wanted)[0] : undefined);
return (
  candidates.find((element) => names(element).includes(wanted)) ??
  bySelector() ??
  candidates.find((element) => names(element).some((name) => name.includes(wanted)))
);
