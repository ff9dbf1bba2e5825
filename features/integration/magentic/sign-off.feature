@integration @magentic
Feature: Plan sign-off
  A person who must answer for the team's work wants to see every plan before
  anything is done about it, and to have it changed as often as they like.

  Background:
    Given a team of coder and tester
    And plans need sign-off

  Scenario: An approved plan goes ahead
    Given the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
      | yes       |         |
    When the team is given a task
    Then the team waits for sign-off of its latest plan
    And the turns were: plan
    When the person approves the plan
    Then the turns were: plan, ledger, coder, ledger, answer
    And the team ends with the manager's answer

  Scenario: A revision gives a new plan, which waits too
    Given the manager's ledgers are:
      | satisfied |
      | yes       |
    When the team is given a task
    And the person asks for the change "Add tests"
    Then the manager planned with "Add tests" in mind
    And the team waits for sign-off of its latest plan
    When the person approves the plan
    Then the turns were: plan, plan, ledger, answer
    And the manager knew the task, the latest plan and every reply

  Scenario: A plan is revised several times
    Given the manager's ledgers are:
      | satisfied |
      | yes       |
    When the team is given a task
    And the person asks for the change "Add tests"
    And the person asks for the change "Add docs"
    And the person asks for the change "Be brief"
    And the person approves the plan
    Then the manager planned with "Add tests" in mind
    And the manager planned with "Be brief" in mind
    And the turns were: plan, plan, plan, plan, ledger, answer
    And the team announced 4 plans in full

  Scenario: A plan made after a stall says so, and waits
    Given a stall limit of 1
    And the manager's ledgers are:
      | satisfied | loop | speaker | times          |
      | no        | yes  | coder   | until a replan |
      | yes       |      |         |                |
    When the team is given a task
    And the person approves the plan
    Then the team waits for sign-off of its latest plan, saying that it stalled
    When the person approves the plan
    Then the team ends with the manager's answer

  Scenario: The round limit holds with sign-off too
    Given a round limit of 1
    And the manager's ledgers are:
      | satisfied | speaker |
      | no        | coder   |
    When the team is given a task
    And the person approves the plan
    Then coder had 1 turn
    And the team ends at its round limit
