import sys


def main():
    from autograder.lessons.build import build

    args = sys.argv[2:]
    for path in build([a for a in args if a != "--execute"], "--execute" in args):
        print(path)
