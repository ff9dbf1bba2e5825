@integration @review-cycles @US3
Feature: Review cycles
  A maintainer wants rejected work to be done again, and hopeless work to be given up,
  so that nothing unapproved is merged and no run goes on for ever.

  @US3.1 @FR-012
  Scenario: Rejected work is done again
    Given a project with these work packages:
      | id   | depends on |
      | WP01 |            |
      | WP02 | WP01       |
    And a concurrency limit of 2
    And the reviewer rejects WP01 once with "add a test"
    When the orchestrator runs
    Then the run succeeds
    And WP01 was implemented 2 times
    And WP02 started after WP01 was approved
    And every work package is done

  @US3.1 @FR-012
  Scenario: The implementer is told why its work was rejected
    Given a project with 1 work package
    And the reviewer rejects WP01 once with "add a test"
    When the orchestrator runs
    Then the implementer of WP01 was told "add a test"

  @US3.2 @FR-012 @FR-023
  Scenario: The state records a rejection
    Given a project with 1 work package
    And the reviewer rejects WP01 once
    When the orchestrator runs
    Then the history of WP01 is "planned, doing, for-review, doing, for-review, done"

  Scenario: The last review that the limit allows can still approve
    Given a project with 1 work package
    And a limit of 3 reviews
    And the reviewer rejects WP01 2 times
    When the orchestrator runs
    Then WP01 was reviewed 3 times
    And WP01 is done

  @US3.3
  Scenario: Past the limit on reviews a work package fails
    Given a project with 1 work package
    And a limit of 2 reviews
    And the reviewer always rejects WP01
    When the orchestrator runs
    Then WP01 was reviewed 2 times
    And WP01 has failed
    And the user is told that WP01 failed

  Scenario: Rejected work is not merged
    Given a project with 2 independent work packages
    And a limit of 2 reviews
    And the reviewer always rejects WP02
    When the orchestrator runs
    And the orchestrator merges
    Then no work on WP02 is on the target branch
