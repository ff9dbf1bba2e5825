@integration @parallel @US5
Feature: Parallel work and dependencies
  A maintainer wants independent work to run side by side and dependent work to wait,
  so that a run is fast and each agent builds on all that came before it.

  @US5.1 @FR-013
  Scenario: Three independent work packages run at the same moment
    Given a project with 3 independent work packages
    And a concurrency limit of 3
    And every implementer is held
    When the orchestrator starts
    Then 3 implementers are running at once
    When all agents are released
    Then the run succeeds
    And every work package is done

  @US1.2 @FR-013
  Scenario: No more run at once than the limit allows
    Given a project with 3 independent work packages
    And a concurrency limit of 2
    And every implementer is held
    When the orchestrator starts
    Then 2 implementers are running at once
    When all agents are released
    Then the run succeeds
    And every work package is done

  @US5.2 @FR-014
  Scenario: A work package waits for the last of its dependencies
    Given a project with these work packages:
      | id   | depends on |
      | WP01 |            |
      | WP02 |            |
      | WP04 | WP01, WP02 |
    And the implementer of WP02 is held
    When the orchestrator starts
    And WP01 has finished
    Then the implementer of WP02 is still running
    And WP04 has not started
    When the implementer of WP02 is released
    Then the run succeeds
    And WP04 started after WP01 and WP02 had finished

  @US5.3
  Scenario: A dependency cycle is refused before any agent is called
    Given a project with these work packages:
      | id   | depends on |
      | WP01 | WP02       |
      | WP02 | WP01       |
    When the orchestrator runs
    Then the run fails
    And the user is told of the cycle
    And no agent was called

  Scenario: An unknown dependency is refused
    Given a project with 1 work package
    And WP01 depends on a work package that does not exist
    When the orchestrator runs
    Then the run fails
    And no agent was called

  @FR-014
  Scenario: A chain runs in order
    Given a project with a chain of 3 work packages
    When the orchestrator runs
    Then WP02 started after WP01 had finished
    And WP03 started with the files of WP01 and WP02
    And every work package is done

  @FR-014
  Scenario: A fan-out starts from the one work package
    Given a project with these work packages:
      | id   | depends on |
      | WP01 |            |
      | WP02 | WP01       |
      | WP03 | WP01       |
      | WP04 | WP01       |
    When the orchestrator runs
    Then WP02 started with the files of WP01
    And WP03 started with the files of WP01
    And WP04 started with the files of WP01
    And every work package is done

  @US5.4 @FR-014
  Scenario: The end of a diamond waits for both sides
    Given a project with these work packages:
      | id   | depends on |
      | WP01 |            |
      | WP02 | WP01       |
      | WP03 | WP01       |
      | WP04 | WP02, WP03 |
    When the orchestrator runs
    Then WP04 started after WP02 and WP03 had finished
    And WP04 started with the files of WP01, WP02 and WP03
    And every work package is done
