@integration @magentic
Feature: A ledger that names no member
  Models sometimes leave the next speaker empty, or invent one. The person who
  is waiting for the team wants a sensible turn or an answer, never a crash.

  Background:
    Given a team of coder and tester

  Scenario: An empty speaker falls back to the first member
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        |         |
      | yes       |         |
    When the team is given a task
    Then the turn fell back to coder
    And the team ends with the manager's answer

  Scenario: An empty speaker gives a warning
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        |         |
      | yes       |         |
    When the team is given a task
    Then the team gave 1 warning

  Scenario: An unknown speaker leads to the final answer
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        | nobody  |
    When the team is given a task
    Then the team ends with the manager's answer
    And no member had a turn

  Scenario: The manager is not asked again about an unknown speaker
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        | nobody  |
    When the team is given a task
    Then the unknown speaker ended the run at once

  Scenario: An unknown speaker gives a warning
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        | nobody  |
    When the team is given a task
    Then the team gave 1 warning

  Scenario: A valid speaker gives no warning
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        | tester  |
      | yes       |         |
    When the team is given a task
    Then the turns were: plan, ledger, tester, ledger, answer
    And the team gave 0 warnings
