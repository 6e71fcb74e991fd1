"""Scores a file of submissions. Usage: python grade.py TESTS SUBMISSIONS"""

import sys

import gridjudge

with gridjudge.Client() as judge, open(sys.argv[1], "rb") as tests, open(sys.argv[2], "rb") as runs:
    for report in judge.grade(filter(bytes.strip, tests), filter(bytes.strip, runs)):
        print(report.id, report.error or f"{report.points}/{report.max_points}")
