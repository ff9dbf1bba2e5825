@browser
Feature: spec-kitty's dashboard
  As someone who follows a run in the browser, I want the board to show what really happened.

  Scenario: A finished work package is in the done column
    Given a project with 1 work package
    When the orchestrator runs
    And the user starts the server "spec-kitty dashboard --port $PORT"
    And the user opens "/"
    And the user clicks "[data-page=kanban]:not(.disabled)"
    Then the page shows "WP01" in ".lane.done"
    And the page does not show "WP01" in ".lane.planned"
