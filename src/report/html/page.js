const byId = (id) => document.getElementById(id);
const tagButtons = [...document.querySelectorAll(".tags button")];
const stories = [...document.querySelectorAll(".story")].map((section) => ({
  section,
  scenarios: [...section.querySelectorAll(".scenario")].map((element) => ({
    element,
    row: byId(`row-${element.id}`),
    tags: element.dataset.tags.split(" "),
    results: element.dataset.results.split(" "),
    text: `${section.querySelector("h2").textContent} ${element.dataset.tags} ${element.textContent}`.toLowerCase(),
  })),
}));

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const result = byId("result").value;
  const tags = tagButtons.filter((button) => button.ariaPressed === "true").map((button) => button.textContent);
  for (const { section, scenarios } of stories) {
    for (const scenario of scenarios) {
      scenario.element.hidden = !(
        words.every((word) => scenario.text.includes(word)) &&
        tags.every((tag) => scenario.tags.includes(tag)) &&
        (!result || scenario.results.includes(result))
      );
      if (scenario.row) scenario.row.hidden = scenario.element.hidden;
    }
    section.hidden = scenarios.every((scenario) => scenario.element.hidden);
  }
  const all = stories.flatMap((story) => story.scenarios);
  byId("count").textContent = `${all.filter((each) => !each.element.hidden).length} of ${all.length} scenarios`;
}

// A link to a scenario opens it, even when a filter hides it.
function reveal(hash) {
  const scenario = byId(hash.slice(1));
  if (!scenario?.matches(".scenario")) return;
  if (scenario.hidden) {
    byId("filters").reset();
    tagButtons.forEach((button) => (button.ariaPressed = "false"));
    filter();
  }
  scenario.open = true;
}

for (const button of tagButtons) {
  button.addEventListener("click", () => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    filter();
  });
}
byId("search").addEventListener("input", filter);
byId("result").addEventListener("change", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => event.target.hash && reveal(event.target.hash));
byId("filters").hidden = false;
reveal(location.hash);
