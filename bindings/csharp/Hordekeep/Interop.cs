// What every call does at the boundary: errors, text, buffers and ownership.

using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Hordekeep
{
    /// <summary>The library refused a call, which therefore changed nothing.</summary>
    public sealed class HordekeepException : Exception
    {
        internal HordekeepException(Status status, string message) : base(message) => Status = status;

        /// <summary>The class of the error.</summary>
        public Status Status { get; }
    }

    /// <summary>
    /// Memory of the library's that only <see cref="Dispose"/> frees. There is no finalizer, since
    /// that could free a world while a span over its columns is still being read.
    /// </summary>
    public abstract unsafe class NativeObject : IDisposable
    {
        IntPtr address;

        private protected NativeObject(void* address) => this.address = (IntPtr)address;

        private protected void* Address =>
            address != IntPtr.Zero ? (void*)address : throw new ObjectDisposedException(GetType().Name);

        private protected abstract void Free(void* address);

        /// <summary>Frees it. A second call does nothing.</summary>
        public void Dispose() => Free((void*)Interlocked.Exchange(ref address, IntPtr.Zero));
    }

    static unsafe class Interop
    {
        public static void Check(Status status)
        {
            if (status != Status.Ok) throw new HordekeepException(status, Text(Native.hk_last_error()));
        }

        /// <summary>Checks a call that fills a buffer. If that was short, it is made larger for another try.</summary>
        public static bool Filled<T>(Status status, nuint count, ref T[] buffer)
        {
            if (status != Status.ShortBuffer)
            {
                Check(status);
                return true;
            }
            // With room to spare, a count that creeps up makes no garbage on each frame.
            buffer = new T[checked((int)(count + count / 4))];
            return false;
        }

        public static nuint Capacity<T>(T[] buffer) => (nuint)(buffer?.Length ?? 0);

        /// <summary>The length of two spans that go together.</summary>
        public static nuint SameLength(int length, int other, string name) => other == length
            ? (nuint)length
            : throw new ArgumentException($"It has {other} items, and must have {length}.", name);

        public static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static byte[] Utf8(string text, string name)
        {
            if (text is null) throw new ArgumentNullException(name);
            if (text.Contains('\0')) throw new ArgumentException("It has a zero character.", name);
            return Encoding.UTF8.GetBytes(text + '\0');
        }
    }
}
