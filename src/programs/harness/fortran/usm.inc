! Every program unit that offloads includes this: OpenMP wants the directive in all or none.
#ifdef REQUIRE_USM
  !$omp requires unified_shared_memory
#endif
