@integration @magentic
Feature: Limits on rounds and resets
  Whoever pays for the model wants a run to stop where they said, to be told
  why it stopped, and not to be stopped anywhere else.

  Background:
    Given a team of coder and tester

  Scenario: No round is run past the limit
    Given a round limit of 2
    And the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
    When the team is given a task
    Then coder had 2 turns
    And the team ends at its round limit

  Scenario: The last round may still finish the task
    Given a round limit of 2
    And the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
      | yes       |         |
    When the team is given a task
    Then the turns were: plan, ledger, coder, ledger, answer
    And the team ends with the manager's answer

  Scenario: The reset limit ends a team that keeps stalling
    Given a stall limit of 0
    And a reset limit of 2
    And the manager's ledgers are:
      | satisfied | progress | speaker |
      | no        | no       | coder   |
    When the team is given a task
    Then the manager wrote 2 ledgers
    And the team ends at its reset limit

  Scenario: With no round limit, a long task is finished
    Given no round limit
    And the manager's ledgers are:
      | satisfied | speaker | times |
      | no        | coder   | 60    |
      | yes       |         |       |
    When the team is given a task
    Then the team ends with the manager's answer
    And coder had 60 turns

  Scenario: Left to its default limits, a team does not replan for ever
    Given a stall limit of 0
    And the manager's ledgers are:
      | satisfied | progress | speaker |
      | no        | no       | coder   |
    When the team is given a task
    Then the team ends at a limit
