from icepool import Die, d6

jumps = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100, 16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


def turn(square: int, roll: int) -> int:
    return square if square + roll > 100 else jumps.get(square + roll, square + roll)


print(f"{float(Die([0]).mean_time_to_absorb(turn, d6)):.4f}")
