@integration @magentic
Feature: Ledgers as models really write them
  A model fences its JSON, quotes its booleans, or writes no ledger at all.
  Nobody wants a team to take any of that for "the task is done".

  Background:
    Given a team of coder and tester

  Scenario: A fenced ledger is read
    Given the manager's ledgers are:
      | satisfied | speaker | written as |
      | no        | tester  | fenced     |
      | yes       |         | fenced     |
    When the team is given a task
    Then the turns were: plan, ledger, tester, ledger, answer

  Scenario Outline: A ledger written as <writing> is asked for again
    Given the manager's ledgers are:
      | satisfied | speaker | written as |
      |           |         | <writing>  |
      | no        | coder   |            |
      | yes       |         |            |
    When the team is given a task
    Then the turns were: plan, ledger, ledger, coder, ledger, answer

    Examples:
      | writing |
      | prose   |
      | nothing |

  Scenario: A model that keeps writing an empty object gets no task called done
    Given the manager's ledgers are:
      | satisfied | speaker | written as   | times |
      |           |         | empty object | 3     |
      | yes       |         |              |       |
    When the team is given a task
    Then the team ends with the manager's answer
    And no member had a turn

  Scenario: The string "false" does not mean satisfied
    Given the manager's ledgers are:
      | satisfied | speaker | written as |
      | no        | coder   | strings    |
      | no        | tester  |            |
      | yes       |         |            |
    When the team is given a task
    Then tester had 1 turn
    And the team ends with the manager's answer

  Scenario: When the attempts are used up, the team is reset and replans
    Given a limit of 2 attempts at each ledger
    And the manager's ledgers are:
      | satisfied | speaker | written as | times          |
      | no        | coder   |            |                |
      |           |         | prose      | until a replan |
      | no        | coder   |            |                |
      | yes       |         |            |                |
    When the team is given a task
    Then the turns were: plan, ledger, coder, ledger, ledger, plan, ledger, coder, ledger, answer
    And coder forgot what was said before the replan
