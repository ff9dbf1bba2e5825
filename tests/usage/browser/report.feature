@browser
Feature: The HTML report
  As a maintainer, I want a report that I can show to anyone, on any screen.

  Background:
    Given a suite with the file "story.feature":
      """
      Feature: <img src=x onerror="document.body.innerText = 'taken over'">
        The story's narrative.

        @happy-path @FR-011
        Scenario: Work is finished
          Given a project with 1 work package
          When the orchestrator runs
          Then WP01 is done

        @review-cycles @FR-012
        Scenario: A rejection goes unnoticed
          Given a project with a chain of 2 work packages
          And the reviewer rejects WP01 once with "</pre><script>document.body.innerText = 'taken over'</script>"
          When the orchestrator runs
          Then WP01 was implemented once
      """
    And Rehearsal runs with "run story.feature --html one.html --json one.json"
    And Rehearsal runs with "report one.json one.json --html two.html"

  Scenario Outline: It is accessible in <colours> colours, <width> pixels wide
    Given the browser prefers <colours> colours
    And the viewport is <width> by 800
    When the user opens "one.html"
    Then the page shows "1 passed, 1 failed, 0 skipped"
    And the page shows "rejected" in ".timeline"
    And the page fits the viewport
    And the page has no accessibility violations
    When the user opens "two.html"
    Then the page shows "Subjects side by side"
    And the page fits the viewport
    And the page has no accessibility violations

    Examples:
      | colours | width |
      | light   | 1280  |
      | dark    | 360   |

  Scenario: Search, the result and tags narrow it, and markup stays text
    When the user opens "one.html"
    Then the page shows "<img src=x" in "h2"
    And the page shows "</pre><script>" in ".steps"
    When the user types "unnoticed" into "Search"
    Then the page shows "1 of 2 scenarios"
    And the page does not show "Work is finished" in ".story"
    When the user types "" into "Search"
    And the user chooses "passed" in "Result"
    Then the page does not show "unnoticed" in ".story"
    When the user clicks "@review-cycles"
    Then the page shows "0 of 2 scenarios"
    When the user clicks "Work is finished"
    Then the page shows "Given a project with 1 work package"

  Scenario: It works by keyboard
    When the user opens "one.html"
    And the user presses Tab 3 times
    And the user presses Space
    Then the page shows "1 of 2 scenarios"
    And the page does not show "Given a project with 1 work package"
    When the user presses Tab 3 times
    And the user presses Enter
    Then the page shows "Given a project with 1 work package"
