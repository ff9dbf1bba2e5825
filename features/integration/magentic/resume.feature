@integration @magentic
Feature: Resuming a team
  Sign-off can take days. The person wants to come back to the same run after
  the process that asked them has gone.

  Background:
    Given a team of coder and tester
    And plans need sign-off

  Scenario: A new process goes on with the same task and plan
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
      | yes       |         |
    When the team is given a task
    And the team is killed and resumed in a new process
    Then the team waits for sign-off of its latest plan
    When the person approves the plan
    Then the turns were: plan, ledger, coder, ledger, answer
    And the manager knew the task, the latest plan and every reply

  Scenario: A new process revises the plan from the same facts
    When the team is given a task
    And the team is killed and resumed in a new process
    And the person asks for the change "Add tests"
    Then the manager planned with "Add tests" in mind
    And the manager built on its earlier facts

  Scenario: A new process remembers the stall and the rounds already spent
    Given a stall limit of 0
    And a round limit of 3
    And the manager's ledgers are:
      | satisfied | progress | speaker |
      | no        | no       | coder   |
      | no        | yes      | tester  |
    When the team is given a task
    And the person approves the plan
    And the team is killed and resumed in a new process
    Then the team waits for sign-off of its latest plan, saying that it stalled
    When the person approves the plan
    Then tester had 2 turns
    And the team ends at its round limit
