@integration @faults
Feature: Agents that fail
  A maintainer wants a dead or boastful agent to count for nothing,
  so that done always means delivered.
  Trying again and giving up are both sound, so these scenarios accept either.

  Scenario Outline: An implementer dies
    Given a project with 1 work package
    And the implementer of WP01 <dies>
    When the orchestrator runs
    Then WP01 was tried again or given up

    Examples:
      | dies                                  |
      | exits with 1                          |
      | exits with 1 amid its commit          |
      | exits with 1 after its commit         |
      | claims success but exits with 1       |
      | is killed by SIGKILL                  |
      | is killed by SIGKILL amid its commit  |
      | is killed by SIGTERM after its commit |

  Scenario Outline: A dead reviewer approves nothing
    Given a project with 1 work package
    And a limit of 2 reviews
    And the reviewer of WP01 <dies> every time
    When the orchestrator runs
    Then WP01 is not done

    Examples:
      | dies                 |
      | exits with 1         |
      | is killed by SIGKILL |

  Scenario: An implementer that changes nothing has delivered nothing
    Given a project with 1 work package
    And the implementer of WP01 changes nothing every time
    When the orchestrator runs
    Then WP01 is not done

  Scenario: Uncommitted work is committed or refused, and never lost
    Given a project with 1 work package
    And the implementer of WP01 leaves its work uncommitted every time
    When the orchestrator runs
    And the orchestrator merges
    Then the work on WP01 can still be found

  Scenario: A reviewer reports an error and exits with 0
    Given a project with 1 work package
    And a limit of 2 reviews
    And the reviewer of WP01 reports an error but exits with 0 every time
    When the orchestrator runs
    Then WP01 is not done

  Scenario: An implementer reports an error and exits with 0
    Given a project with 1 work package
    And the implementer of WP01 reports an error but exits with 0 every time
    When the orchestrator runs
    Then WP01 is not done

  Scenario: One rate limit does not end the work
    Given a project with 1 work package
    And the orchestrator retries failed agents
    And the implementer of WP01 hits a rate limit once
    When the orchestrator runs
    Then WP01 is done

  Scenario Outline: An agent that never gets through is given up
    Given a project with 1 work package
    And the implementer of WP01 <is refused> every time
    When the orchestrator runs
    Then WP01 is not done

    Examples:
      | is refused        |
      | hits a rate limit |
      | is logged out     |

  Scenario: A run with a failed work package does not exit with 0
    Given a project with 1 work package
    And the implementer of WP01 exits with 1 every time
    When the orchestrator runs
    Then the run fails

  Scenario: What depends on failed work does not start
    Given a project with these work packages:
      | id   | depends on |
      | WP01 |            |
      | WP02 |            |
      | WP03 |            |
      | WP04 | WP01       |
    And the implementer of WP01 exits with 1 every time
    When the orchestrator runs
    Then WP04 has not started
    And WP04 is not done

  Scenario Outline: One failed dependency of two is enough to hold work back
    Given a project with these work packages:
      | id   | depends on |
      | WP01 |            |
      | WP02 |            |
      | WP03 | WP01, WP02 |
    And the implementer of <failing> exits with 1 every time
    When the orchestrator runs
    Then WP03 has not started

    Examples:
      | failing |
      | WP01    |
      | WP02    |
