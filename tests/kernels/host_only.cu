// nvcc gives even this file a container, with no kernels in it.
extern "C" int answer(void)
{
    return 42;
}
