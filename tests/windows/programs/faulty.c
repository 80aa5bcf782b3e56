// Stands in for a program that goes wrong in the way that the variable FAULT names.
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int main(void) {
  enum { STEP_BYTES = 1 << 24, MOST_STEPS = 96 };
  const char *fault = getenv("FAULT");
  SetErrorMode(SEM_NOGPFAULTERRORBOX);
  if (fault && strcmp(fault, "crash") == 0) TerminateProcess(GetCurrentProcess(), EXCEPTION_ACCESS_VIOLATION);
  for (int i = 0; fault && strcmp(fault, "hoard") == 0 && i < MOST_STEPS; i++)
    memset(VirtualAlloc(NULL, STEP_BYTES, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE), 1, STEP_BYTES);
  Sleep(INFINITE);
}
