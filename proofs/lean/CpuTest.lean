import CpuTest.Coverage
import CpuTest.Run
