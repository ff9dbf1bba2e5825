Feature: The cost of a run
  As the one who pays for agents, I want a rejection to cost only two more calls.

  Scenario: One rejection
    Given a project with 2 independent work packages
    And a budget of 6 agent calls
    And the reviewer rejects WP01 once with "add a test"
    When the orchestrator runs
    Then the run stays within its budget
