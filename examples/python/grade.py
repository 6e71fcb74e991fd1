"""Scores a file of submissions. Usage: python grade.py TESTS SUBMISSIONS"""

import sys

import gridjudge

with gridjudge.Client() as judge, open(sys.argv[1], "rb") as tests, open(sys.argv[2], "rb") as runs:
    key = judge.answer_key(line for line in tests if line.strip())
    for report in judge.grade(key, (line for line in runs if line.strip())):
        print(report.id, report.error or f"{report.points}/{report.max_points}")
