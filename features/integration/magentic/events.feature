@integration @magentic
Feature: Events
  An application shows its user what the team is doing. Its events must match
  what the manager really planned and judged.

  Background:
    Given a team of coder and tester

  Scenario: The first plan is announced whole
    Given the manager's ledgers are:
      | satisfied |
      | yes       |
    When the team is given a task
    Then the team announced 1 plan in full

  Scenario: Each later plan is announced as a replan
    Given a stall limit of 1
    And the manager's ledgers are:
      | satisfied | progress | speaker | times          |
      | no        | no       | coder   | until a replan |
      | no        | no       | tester  | until a replan |
      | yes       |          |         |                |
    When the team is given a task
    Then the team announced 3 plans in full

  Scenario: Each good ledger is announced, and no other
    Given the manager's ledgers are:
      | satisfied | speaker | written as |
      | no        | coder   |            |
      |           |         | prose      |
      | yes       |         |            |
    When the team is given a task
    Then the team announced 2 ledgers
