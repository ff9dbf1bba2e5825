@integration @faults
Feature: Processes that linger, and runs that are stopped
  A maintainer wants every agent to end with the run, and a stopped run to go on where it was,
  so that nothing spends tokens unseen and nothing is done twice.

  Scenario Outline: An agent that hangs is ended
    Given a project with 1 work package
    And agents time out after 1 second
    And the implementer of WP01 <lingers>
    When the orchestrator runs
    Then no agent is left running
    And WP01 was tried again or given up

    Examples:
      | lingers                   |
      | hangs                     |
      | hangs and ignores SIGTERM |
      | starts a child and hangs  |

  Scenario: A detached child that holds the pipe neither stalls the run nor outlives it
    Given a project with 1 work package
    And the implementer of WP01 leaves a detached child
    When the orchestrator runs
    Then no agent is left running
    And WP01 is done

  Scenario Outline: A signal ends the agents too
    Given a project with 1 work package
    And the implementer of WP01 is held
    When the orchestrator starts
    And the orchestrator receives <signal>
    Then no agent is left running

    Examples:
      | signal  |
      | SIGINT  |
      | SIGTERM |

  Scenario Outline: A stopped run goes on
    Given a project with a chain of 2 work packages
    And the <stage>
    When the orchestrator starts
    And the orchestrator receives <signal>
    And the orchestrator resumes
    Then every work package is done
    And WP01 was implemented once

    Examples:
      | signal  | stage                                        |
      | SIGINT  | implementer of WP02 is held                  |
      | SIGINT  | implementer of WP02 is held after its commit |
      | SIGINT  | reviewer of WP02 is held                     |
      | SIGTERM | implementer of WP02 is held                  |
      | SIGTERM | implementer of WP02 is held after its commit |
      | SIGTERM | reviewer of WP02 is held                     |
      | SIGKILL | implementer of WP02 is held                  |
      | SIGKILL | implementer of WP02 is held after its commit |
      | SIGKILL | reviewer of WP02 is held                     |

  Scenario: A run that is killed amid rework goes on
    Given a project with 1 work package
    And the reviewer rejects WP01 once
    And the implementer of WP01 is held on call 2
    When the orchestrator starts
    And the orchestrator receives SIGKILL
    And the orchestrator resumes
    Then WP01 is done

  Scenario: A second orchestrator starts no twin
    Given a project with 1 work package
    And the implementer of WP01 is held
    When the orchestrator starts
    And the implementer of WP01 is called
    And a second orchestrator starts
    Then 1 implementer is running
    When the orchestrator finishes
    Then WP01 is done

  Scenario: Two orchestrators that start together start no twin
    Given a project with 1 work package
    And the implementer of WP01 is held
    When the orchestrator starts
    And a second orchestrator starts
    Then 1 implementer is running
