shared uint running_sums[WORKGROUP_SIZE];

// The sum of the values of all earlier threads in the workgroup, and that of all its threads.
uint sum_before(uint value, out uint total) {
    uint thread = gl_LocalInvocationIndex;
    uint sum = value;
    for (uint reach = 1u; reach < WORKGROUP_SIZE; reach *= 2u) {
        running_sums[thread] = sum;
        barrier();  // sums are written before neighbours read them
        if (thread >= reach) sum += running_sums[thread - reach];
        barrier();  // and read before they are overwritten
    }
    running_sums[thread] = sum;
    barrier();      // the last sum is written before all read it
    total = running_sums[WORKGROUP_SIZE - 1u];
    barrier();      // and read before the next call overwrites it
    return sum - value;
}
