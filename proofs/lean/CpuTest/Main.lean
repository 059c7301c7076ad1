import CpuTest.Run

def main : IO UInt32 := CpuTest.run
