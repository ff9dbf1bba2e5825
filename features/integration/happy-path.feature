@integration @happy-path @US1
Feature: The happy path
  A test developer wants to see a simple feature go all the way through,
  so that they know the orchestrator works before they look at the hard cases.

  @US1.1 @FR-011 @FR-022 @FR-023
  Scenario: A lone work package is implemented, reviewed and done
    Given a project with 1 work package
    When the orchestrator runs
    Then the run succeeds
    And WP01 was implemented once
    And WP01 was reviewed once
    And the history of WP01 is "planned, doing, for-review, done"
    And WP01 is done

  @US1.1 @FR-024
  Scenario: Finished work reaches the target branch
    Given a project with 1 work package
    When the orchestrator runs
    And the orchestrator merges
    Then the merge succeeds
    And WP01 is done
    And all work is on the target branch

  @US1.2 @FR-013
  Scenario: Three independent work packages all finish
    Given a project with 3 independent work packages
    And a concurrency limit of 2
    When the orchestrator runs
    Then the run succeeds
    And every work package is done

  Scenario: Two independent work packages both finish
    Given a project with 2 independent work packages
    When the orchestrator runs
    Then every work package is done

  @US1.3 @FR-024
  Scenario: Each worktree holds its own commits
    Given a project with 3 independent work packages
    When the orchestrator runs
    Then every work package has its commits in a worktree of its own
    And every work package is done

  @FR-024
  Scenario: The work of three packages is merged together
    Given a project with 3 independent work packages
    When the orchestrator runs
    And the orchestrator merges
    Then the merge succeeds
    And all work is on the target branch

  Scenario: A finished run has nothing left to do
    Given a project with 1 work package
    When the orchestrator runs
    And the orchestrator runs again
    Then no agent was called
    And WP01 is done
