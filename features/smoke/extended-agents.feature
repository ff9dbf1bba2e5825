@smoke @US6
Feature: Smoke tests of the extended agents
  A maintainer wants to know that the orchestrator can still call each less
  common agent, without the cost of the whole suite for each.

  No stand-in plays here. The agent is a pinned copy, or in live mode the user's own.

  @US6.1 @FR-015 @FR-016 @FR-017 @SC-002 @SC-006
  Scenario Outline: <agent> does a minimal task
    Given a project with 1 work package
    And the implementer is <agent>
    When the orchestrator runs
    Then <agent> got this run's task and answered within 60 seconds
    And WP01 is done

    Examples:
      | agent    |
      | amazon-q |
      | augment  |
      | cursor   |
      | kilocode |
      | qwen     |
      | roo      |
      | windsurf |
