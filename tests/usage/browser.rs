//! Browser steps where they must not pass. `browser/report.feature` has them passing.

use crate::Desk;

const PAGE: &str = r#"Given a suite with the file "page.html":
    """
    <p id="wide" style="width: 3000px">Shown</p><p hidden>Hidden</p><img src="none.png"><select aria-label="List"></select>
    """
    When the user opens "page.html""#;

#[test]
fn without_chromium_the_scenario_is_skipped_with_the_reason() {
    let desk = Desk::new();
    desk.expect("mkdir bin && ln -s $(which git) $(which rehearsal) bin", 0, &[]);
    desk.verdicts(
        "PATH=$PWD/bin rehearsal run",
        PAGE,
        &[("Then the page shows \"Shown\"", "skipped: Chromium is not on PATH")],
    );
}

#[test]
#[ignore = "needs Chromium, and `rehearsal browser install` in REHEARSAL_CACHE"]
fn each_browser_step_can_fail() {
    let command = format!(
        "REHEARSAL_CACHE='{}' rehearsal run --jobs 2 --timeout 5s",
        std::env::var("REHEARSAL_CACHE").unwrap()
    );
    Desk::new().verdicts(
        &command,
        PAGE,
        &[
            (r#"Then the page shows "Hidden""#, "failed: it shows: Shown"),
            (r#"Then the page does not show "Shown""#, "failed"),
            (r##"Then the page shows "Other" in "#wide""##, "failed"),
            (r##"Then the page does not show "Shown" in "#none""##, "failed: the page has no `#none`"),
            ("Then the page fits the viewport", "failed: it is 1"),
            ("Then the page has no accessibility violations", "failed: document-title"),
            (
                "And the user clicks \"Hidden\"\nThen the page shows \"Shown\"",
                "failed: the page has no visible `Hidden`",
            ),
            (
                "And the user starts the server \"exit 4 $PORT\"\nThen the page shows \"Shown\"",
                "failed: the server ended with exit",
            ),
        ],
    );
}
