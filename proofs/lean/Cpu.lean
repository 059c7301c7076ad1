import Cpu.Runs
