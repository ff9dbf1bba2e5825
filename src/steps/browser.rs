//! Steps that drive Chromium, for orchestrators with a dashboard.

use super::{Binding, Bound, Definition, Refusal, given, then, when};
use crate::domain::Outcome;
use crate::world::browser::{self, Browser, KEYS};

const IS_OPEN: &str = "a page is open";
const IS_SERVED: &str = "a server runs";
const MOST_PIXELS: usize = 10_000;

pub const STEPS: &[Definition] = &[
    given("the viewport is {count} by/x {count} (pixels)", "the viewport is 375 by 667", |s| {
        let (width, height) = (s.count_up_to(MOST_PIXELS)?, s.count_up_to(MOST_PIXELS)?);
        in_browser(s, move |browser| browser.set_viewport(width, height))
    }),
    given("the browser prefers {word} colours/colors", "the browser prefers dark colours", |s| {
        let scheme = s.text();
        if !["dark", "light"].contains(&scheme.as_str()) {
            return Err("the colours are `dark` or `light`".into());
        }
        in_browser(s, move |browser| browser.prefer(&scheme))
    }),
    when(
        "the user starts the server {text}",
        "the user starts the server \"spec-kitty dashboard --port $PORT\"",
        |s| {
            let command = s.some_text()?;
            if !command.contains("PORT") {
                return Err(
                    "the command must listen on the free port that it is given: pass it `$PORT`".into()
                );
            }
            s.plan.marks.push(IS_SERVED);
            s.built().act(move |world| browser::serve(world, &command))
        },
    ),
    when("the user opens {text}", "the user opens \"/\"", |s| {
        let address = s.some_text()?;
        if address.starts_with('/') {
            s.after(IS_SERVED, "When the user starts the server \"...\"")?;
        }
        s.plan.marks.push(IS_OPEN);
        s.built().act(move |world| browser::open(world, &address))
    }),
    when("the user clicks (on) {text}", "the user clicks \"Implement\"", |s| with_text(s, Browser::click)),
    when("the user types {text} in(to) {text}", "the user types \"WP01\" into \"Search\"", |s| {
        let (text, field) = (s.text(), s.some_text()?);
        on_page(s, move |browser| browser.fill(&field, &text))
    }),
    when("the user chooses {text} in/from {text}", "the user chooses \"failed\" in \"Result\"", |s| {
        let (option, list) = (s.some_text()?, s.some_text()?);
        on_page(s, move |browser| browser.choose(&list, &option))
    }),
    when("the user presses {word} {often}", "the user presses Tab twice", |s| {
        let (name, names) = (s.text().to_lowercase(), KEYS.map(|(name, _)| name));
        let cause = format!("the keys are {}", names.join(", "));
        let (_, key) = KEYS
            .into_iter()
            .find(|(known, _)| *known == name)
            .ok_or_else(|| Refusal::unknown(cause, &name, names))?;
        let crate::director::Often::Times(times @ 1..=100) = s.often() else {
            return Err("press it from 1 to 100 times".into());
        };
        on_page(s, move |browser| (0..times).try_for_each(|_| browser.press(key)))
    }),
    when("the user waits for {text}", "the user waits for \".board .card\"", |s| {
        with_text(s, Browser::wait_for)
    }),
    when("a screenshot is saved as {text}", "a screenshot is saved as \"screenshots/board.png\"", |s| {
        let path = s.path()?;
        if !path.to_lowercase().ends_with(".png") {
            return Err("a screenshot's name ends in .png".into());
        }
        on_page(s, move |browser| browser.screenshot(path.as_ref()))
    }),
    then("the page shows {text}", "the page shows \"Kanban Board\"", |s| {
        with_text(s, |browser, text| browser.shows("body", text, true))
    }),
    then("the page does not show {text}", "the page does not show \"Error\"", |s| {
        with_text(s, |browser, text| browser.shows("body", text, false))
    }),
    then("the page shows {text} in {text}", "the page shows \"WP01\" in \".lane.done\"", |s| {
        shows_in(s, true)
    }),
    then(
        "the page does not show {text} in {text}",
        "the page does not show \"WP01\" in \".lane.doing\"",
        |s| shows_in(s, false),
    ),
    then("the page fits the viewport", "the page fits the viewport", |s| on_page(s, Browser::fits)),
    then("the page has no accessibility violations", "the page has no accessibility violations", |s| {
        on_page(s, Browser::is_accessible)
    }),
];

fn in_browser(s: &mut Binding, action: impl Fn(&Browser) -> Outcome + Send + Sync + 'static) -> Bound {
    s.act(move |world| action(browser::of(world)?))
}

fn on_page(s: &mut Binding, action: impl Fn(&Browser) -> Outcome + Send + Sync + 'static) -> Bound {
    in_browser(s.after(IS_OPEN, "When the user opens \"...\"")?, action)
}

fn with_text(s: &mut Binding, action: fn(&Browser, &str) -> Outcome) -> Bound {
    let text = s.some_text()?;
    on_page(s, move |browser| action(browser, &text))
}

fn shows_in(s: &mut Binding, expected: bool) -> Bound {
    let (text, part) = (s.some_text()?, s.some_text()?);
    on_page(s, move |browser| browser.shows(&part, &text, expected))
}
